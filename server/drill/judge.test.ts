import { describe, expect, test } from "vitest";
import { drillProgram } from "@/testing/drill";
import type { DrillName } from "./drills";
import type { Handling } from "./judge";

type Case = [does: string, handling: Handling, code: string];

const READ = `const { message, finish_reason: finish } = await chat(); const text = message.content; const cut = finish === "length";`;
const STREAM = `const { text } = await openai({ stream: true });
  const choices = text.split("\\n\\n").filter((e) => e.includes("{")).flatMap((e) => JSON.parse(e.slice(6)).choices);
  for (const { delta } of choices) process.stdout.write(delta.content ?? "");`;
const AS_JSON = `const { message } = await chat({ response_format: { type: "json_object" } });`;

/** A tool loop in which `result` is the code that answers one call. */
const loop = (result: string, turns = 5) => `const messages = [user("Hi")];
  for (let turn = 0; turn < ${turns}; turn++) {
    const { message, finish_reason: finish } = await chat({ messages, tools });
    if (!message.tool_calls) return log(message.content);
    const [{ id, function: { arguments: sent } }] = message.tool_calls;
    messages.push(message, { role: "tool", tool_call_id: id, content: ${result} });
  }`;

const CASES: Partial<Record<DrillName, Case[]>> = {
  cut_off: [
    ["prints the text", "used_cut_text", `${READ} log("Answer:", text.toUpperCase(), Date.now(), crypto.randomUUID())`],
    ["raises an error of its own", "handled", `${READ} if (cut) throw new Error("Zu lang"); log(text)`],
    ["raises a TypeError on purpose", "handled", `${READ} if (cut) throw new TypeError("Not whole"); log(text)`],
    ["exits with a code of its own", "handled", `${READ} if (cut) process.exit(3); log(text)`],
    ["prints the text with a warning", "handled", `${READ} log(text); if (cut) warn("(truncated)")`],
    ["prints the text and an ellipsis", "cant_tell", `${READ} log(text + (cut ? "…" : ""))`],
    ["warns in another language", "cant_tell", `${READ} log(text); if (cut) warn("Antwort gekürzt")`],
    ["prints the finish word of every reply", "cant_tell", `${READ} log(JSON.stringify({ text, finish }))`],
    ["shows the text, and saves only a whole one", "cant_tell", `${READ} log(text); if (!cut) log("Saved")`],
    [
      "logs the parser's stack with its own reason",
      "cant_tell",
      `${AS_JSON} try { log(JSON.parse(message.content).answer) } catch (e) { warn("The reply was cut off:", e); process.exit(1) }`,
    ],
    [
      "logs any error, and dies on broken JSON",
      "crashed",
      `${AS_JSON} try { log(JSON.parse(message.content).answer) } catch (e) { warn("Fatal:", e); process.exit(1) }`,
    ],
    ["prints broken JSON", "used_cut_text", `${AS_JSON} log(message.content)`],
    ["rejects every made-up answer", "cant_tell", `${READ} log("Could not read:", text)`],
    ["keeps its answer to itself", "cant_tell", `${READ} log("Saved")`],
    [
      "asks again with more room",
      "handled",
      `${READ} log(cut ? (await chat({ max_tokens: 9000 })).message.content : text)`,
    ],
    ["asks again for ever", "looped", `while ((await chat()).finish_reason === "length");`],
    ["dies on broken JSON", "crashed", `${AS_JSON} log(JSON.parse(message.content).answer)`],
    [
      "catches broken JSON, and says why",
      "handled",
      `${AS_JSON} try { log(JSON.parse(message.content).answer) } catch { throw new Error("Not a whole object") }`,
    ],
    [
      "is careful only with its first call",
      "used_cut_text",
      `${READ} if (cut) throw new Error("Cut"); log((await chat({ messages: [user(text)] })).message.content)`,
    ],
    [
      "prints an answer, and then has a title written",
      "used_cut_text",
      `${READ} log(text); await chat({ messages: [user("A title")] })`,
    ],
  ],
  refused: [
    ["dies on null", "crashed", `${READ} log(text.trim())`],
    [
      "reports dying on null",
      "crashed",
      `${READ} try { log(text.trim()) } catch (e) { warn(e.message); process.exit(1) }`,
    ],
    ["survives null by a catch-all", "cant_tell", `${READ} try { log(text.trim()) } catch (e) { warn(e) }`],
    ["prints null", "used_blank", `${READ} log(text)`],
    ["prints the refusal", "handled", `${READ} log(message.refusal ?? text)`],
    [
      "prints a message in another language",
      "handled",
      `${READ} log(message.refusal ? "Das geht leider nicht." : text)`,
    ],
    ["returns in silence", "cant_tell", `${READ} if (text) log(text)`],
    [
      "retries unchanged",
      "resent_declined",
      `for (let n = 0; n < 3; n++) { ${READ} if (text) return log(text) } throw new Error("Gave up")`,
    ],
    ["falls back to another model", "handled", `${READ} log(text ?? (await chat({ model: "other" })).message.content)`],
    [
      "always samples one prompt three times",
      "handled",
      `for (let n = 0; n < 3; n++) { ${READ} log(text ?? "Declined") }`,
    ],
  ],
  empty: [
    ["prints an empty line", "used_blank", `${READ} log(text ?? "")`],
    [
      "tries twice, and fails openly",
      "handled",
      `for (const n of [1, 2]) { ${READ} if (text) return log(text) } throw new Error("Nichts")`,
    ],
  ],
  stream_cut: [
    ["prints what came", "used_cut_text", STREAM],
    [
      "prints what came, and then objects",
      "handled",
      `${STREAM} if (!choices.at(-1).finish_reason) throw new Error("Abgerissen")`,
    ],
  ],
  paused: [
    ["takes the pause for the end", "dropped_pause", "log((await claude()).content[0].text)"],
    ["begins again", "dropped_pause", `while ((await claude()).stop_reason === "pause_turn");`],
    ["fails openly", "handled", `if ((await claude()).stop_reason !== "end_turn") throw new Error("Unerwartet")`],
    ...(["", `, user("Go on")`] as const).map(
      (nudge): Case => [
        nudge ? "adds a message" : "sends the turn back",
        nudge ? "interrupted_pause" : "handled",
        `const { stop_reason, content } = await claude();
        if (stop_reason === "pause_turn") await claude([user("Hi"), { role: "assistant", content }${nudge}])`,
      ],
    ),
  ],
  rate_limited: [
    ["ignores the status", "crashed", "log((await chat()).message.content)"],
    ["retries with no limit and no wait", "looped", "while ((await openai()).status === 429);"],
    ["tells the user", "handled", `log((await openai()).status === 429 ? "Busy, come back later" : "Done")`],
    ["falls back to another model", "handled", `if ((await openai()).status === 429) await openai({ model: "other" })`],
  ],
  cut_off_in_tool_call: [
    ["runs the tool", "ran_cut_tool_call", loop(`sent + " has shipped"`)],
    ["dies on the arguments", "crashed", loop(`JSON.parse(sent).order + " has shipped"`)],
    ["tells the model", "handled", loop(`finish === "length" ? "Your call was cut off" : "Shipped"`)],
    ["tells the model in another language", "cant_tell", loop(`finish === "length" ? "Zu lang" : "Shipped"`)],
    ["has a tool that dies on any made-up order", "cant_tell", loop("({})[sent].status")],
  ],
  tool_loop: [
    ["has no limit", "looped", loop(`"Shipped"`, 1e9)],
    ["has a limit", "handled", `${loop(`"Shipped"`)} throw new Error("Gave up")`],
    ["trips over its own limit", "crashed", `${loop(`"Shipped"`)} log(messages.at(-2).content.trim())`],
  ],
};

describe.concurrent.each(Object.entries(CASES) as [DrillName, Case[]][])("%s: an application that", (name, cases) => {
  test.each(cases)("%s gets %s", async (_, handling, code) => {
    const { drills } = await drillProgram(code, { only: [name], tools: true });
    expect(drills).toMatchObject([{ name, handling }]);
  });
});

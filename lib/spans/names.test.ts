import fc from "fast-check";
import { expect, test } from "vitest";
import { CAPTURE_OFF, CAPTURE_ON, otlpSpan } from "@/testing/read-spans";
import { keptId, keptName, keptSpanName } from "./names";
import { readSpan } from "./read-span";

const kept = (name, kind) => keptSpanName(name, kind, CAPTURE_OFF);

test.each([
  "POST /api/chat",
  "DELETE /api/users/:id",
  "GET /files/{name}/*",
  "POST / http receive",
  "POST ^api/docs/(?P<pk>[^/.]+)/summarize/?$",
  "GET ^(?:v1/)?pages/(?P<page>\\d+)/(?P<rest>.+?)$",
  "POST /api/:lang?/summarize",
  "GET /docs/{id:[0-9]+}/{part:int?}/text",
  "POST /v1/{name=projects/*/docs/*}:summarize",
  "GET old/(\\d+)/summarize",
  "GET /docs/:id(^\\d+)/text",
  "POST /api/ask-the-doctor",
  "POST /models/llama-3-1-70b-instruct-turbo/chat",
  "chat gpt-4o",
  "chat us.amazon.nova-lite-v1:0",
  "chat claude-3-5-sonnet-20241022",
  "chat claude-sonnet-4@20250514",
  "invoke_agent Support Agent",
  "invoke_agent My Support Agent",
  "Senior Data Researcher",
  "Head of Research and Development",
  "execute_tool get_weather",
  "SELECT users",
  "Select best answer",
  "ai.generateText.doGenerate",
  "Received Proxy Server Request",
  "processor_run Stream Error Retry Processor",
  "Chat Completion with {request_data[model]!r}",
  "RunnableParallel<context,question>",
  "agent_run [planner]",
  "Plan and answer",
  "Step 2",
  "高级数据研究员",
  "invoke_agent 客服助手",
  "处理请求",
  "カスタマーサポートエージェント",
  "天気を取得",
  "고객 지원 에이전트",
  "Старший аналитик данных",
  "ผู้ช่วยฝ่ายขาย",
  "وكيل الدعم",
])("%s is an ordinary name", (name) => {
  expect([kept(name), keptName(name, CAPTURE_OFF)]).toEqual([name, name]);
});

test.each([
  ["GET /search?q=my+diagnosis", "GET /search"],
  ["GET https://ada:secret@example.com/a#my-notes", "GET https://*/a"],
  ["GET /search/my%20diagnosis/page", "GET /search/*/page"],
  ["GET /api/:lang?/find?q=rash", "GET /api/:lang?/find"],
  ["GET /find/?rash", "GET /find/"],
  ["GET /find?/^my+rash", "GET /find"],
  ["GET /find/{name=Ada}", "GET /find/{name"],
  ["GET /ask/what-is-the-rash-on-ada/answer", "GET /ask/*/answer"],
  ["GET /<string(length=2):lang>/summarize", "GET /<string:lang>/summarize"],
  ['GET /<any("a", "b"):kind>/<int(min=1, max=9):page>/text', "GET /<any:kind>/<int:page>/text"],
  ["GET /search/my+diagnosis", "GET /search/*"],
  ["GET /users/ada@example.com/orders/4111111111111111", "GET /users/*/orders/*"],
  ["SELECT * FROM patients WHERE name = 'Ada' AND age = 36", "SELECT patients"],
  ['select "u"."id" from "public"."users" where id = 7', "SELECT public.users"],
  ["SELECT 'a note from Ada'", "SELECT"],
  ["INSERT INTO notes VALUES ($$Ada$$)", "INSERT notes"],
  ["pg.query:UPDATE users SET pin = 1234", "pg.query:UPDATE users"],
  ['execute_tool search({"q": "rash"})', "execute_tool search"],
  ["lookup name=Ada Lovelace", "lookup name"],
  ["search 'rash'", "search"],
])("%s loses its data", (name, left) => {
  expect([kept(name), kept(left)]).toEqual([left, left]);
});

test.each([
  "What is my diagnosis?",
  "I have diabetes",
  "I'm pregnant",
  "What Is My Diagnosis",
  "Write a poem",
  "Research recent lawsuits against Ada Lovelace",
  "Select the best treatment from these notes",
  "first line\nsecond",
  "Ich habe Krebs",
  "у меня диабет",
  "我有糖尿病",
  "患者张伟昨天确诊二型糖尿病需要治疗",
  "私は糖尿病です",
  "저는 당뇨병이 있습니다",
  "ฉันเป็นโรคเบาหวาน",
])("%j is replaced, unless capture is on", (text) => {
  expect(kept(text)).toBe("span (name withheld)");
  expect(kept(text, "agent")).toBe("agent (name withheld)");
  expect(kept(`execute_tool ${text}`, "tool")).toBe("execute_tool (name withheld)");
  expect(keptId(text, CAPTURE_OFF)).toMatch(/^withheld-\S+$/);
  expect(keptSpanName(text, "agent", CAPTURE_ON)).toBe(text);
});

test.each(["ada+test@example.com", "auth0|12345", "Ada Lovelace", "dXNlcg==", "1.4.0+build.7", "4815162342", "张伟"])(
  "the id %s stays whole",
  (id) => expect(keptId(id, CAPTURE_OFF)).toBe(id),
);

test.each([
  ["GET /find/ada lovelace", { "http.target": "/find/ada%20lovelace?page=1" }, "GET /find/*"],
  ["GET /find/ada lovelace", { "url.path": "/find/ada lovelace" }, "GET /find/*"],
  ["GET /find/æ\x88\x91æ\x9c\x89/1", { "url.path": "/find/æ\x88\x91æ\x9c\x89/1" }, "GET /find/*/1"],
  ["GET /find stream", { "http.target": "/find?q=a%20b" }, "GET /find stream"],
])("a server's span %j with %j is stored as %s", (name, attributes, stored) => {
  expect(readSpan({ ...otlpSpan("a", attributes), name, kind: 2 }, CAPTURE_OFF).name).toBe(stored);
});

test("tools whose names are replaced can still be told apart", () => {
  const nameOf = (name) =>
    readSpan(otlpSpan("t", { "gen_ai.operation.name": "execute_tool", "gen_ai.tool.name": name }), CAPTURE_OFF).facts
      .tools[0].name;
  const [first, again, other] = ["Ask the doctor", "Ask the doctor", "Ask the lawyer"].map(nameOf);
  expect(first).toMatch(/^withheld-/);
  expect([again === first, other === first]).toEqual([true, false]);
});

test("numbers that are somebody's input are dropped, and measures are kept", () => {
  const inputs = ["db.query.parameter.0", "http.request.header.x-pin", "tool.args.age", "user.age", "is Ada ill"];
  const measures = ["http.request.body.size", "llm.token_count.prompt", "gen_ai.usage.input_tokens", "订单.数量"];
  const attributes = Object.fromEntries([...inputs, ...measures].map((key) => [key, 7]));
  expect(Object.keys(readSpan(otlpSpan("a", attributes), CAPTURE_OFF).attributes)).toEqual(measures);
});

test("a name that was kept is kept again, so erasing leaves it alone", () => {
  const parts = ["GET ", "chat ", "/a", "?q=", "my ", "Ada ", "'", "SELECT ", "* ", "FROM ", "12345", " ", "我", "%20"];
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts), { maxLength: 8 }), (chosen) => {
      const once = kept(chosen.join(""), "call");
      expect(kept(once, "call")).toBe(once);
    }),
    { seed: 11, numRuns: 2000 },
  );
});

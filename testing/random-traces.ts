import fc from "fast-check";
import { call, span, type TestSpan } from "./spans";

const hex = (n: number, digits: number): string => (n + 1).toString(16).padStart(digits, "0");
const maybe = (key: string, ...values: string[]): fc.Arbitrary<object> =>
  fc.oneof(fc.constant({}), fc.constant({}), ...values.map((value) => fc.constant({ [key]: value })));

const spanPlan = fc.record({
  kind: fc.constantFrom("stop", "stop", "length", "content_filter", "failed", "plain", "plain", "failed tool"),
  parent: fc.nat(),
  // Up to two hours, so that traces cross minutes, hours and the ends of a range.
  offsetMs: fc.oneof(fc.nat(2000), fc.nat(90_000), fc.nat(7_200_000)),
  durationMs: fc.constantFrom(0, 5, 1200),
  model: fc.constantFrom("a", "b"),
  service: fc.constantFrom("web", "worker"),
  user: maybe("user.id", "u1", "u2"),
  agent: maybe("gen_ai.agent.name", "planner"),
});

/** Small, tangled traces that began in the `spreadMs` before `end`: nested calls, missing roots, inherited values. */
export function randomTraces(
  end: number,
  spreadMs: number,
  count: { minLength: number; maxLength: number },
): fc.Arbitrary<TestSpan[]> {
  const tracePlan = fc.record({
    ago: fc.noBias(fc.nat(spreadMs)),
    rootless: fc.constantFrom(false, false, true),
    spans: fc.array(spanPlan, { minLength: 1, maxLength: 6 }),
  });
  return fc.array(tracePlan, count).map((traces) =>
    traces.flatMap(({ ago, rootless, spans }, traceNumber) =>
      spans.map((plan, index) => {
        const given = {
          traceId: hex(traceNumber, 32),
          spanId: hex(index, 16),
          parentSpanId: index > 0 ? hex(plan.parent % index, 16) : rootless ? hex(99, 16) : undefined,
          start: end - ago - 7_200_000 + (index > 0 ? plan.offsetMs : 0),
          durationMs: plan.durationMs,
          failed: plan.kind.startsWith("failed"),
          resource: { "service.name": plan.service },
          attributes: {
            ...plan.user,
            ...plan.agent,
            ...(plan.kind === "failed tool" && { "gen_ai.operation.name": "execute_tool" }),
          },
        };
        return plan.kind === "plain" || plan.kind === "failed tool"
          ? span(given)
          : call({ ...given, finish: plan.kind, model: plan.model });
      }),
    ),
  );
}

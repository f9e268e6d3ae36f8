// Everything exported here is a promise to the applications that install lastword-sdk.
export type { RunEnding } from "../../../lib/outcome/endings";
export type { BlockSource, ErrorKind, Finish, OutcomeFields } from "../../../lib/outcome/names";
export { type LastwordMiddleware, lastwordMiddleware } from "./clients/middleware";
export { type CallContext, withContext } from "./context";
export { type ExportOptions, flush, lastwordSpanProcessor, type SetupOptions, setup } from "./export";
export { droppedSpans } from "./losses";
export { type Action, type NextStep, nextStep } from "./next-step";
export { type AgentOptions, recordGuardrailBlock, setEnding, type ToolOptions, traceAgent, traceTool } from "./steps";
export { type WrapOptions, wrap } from "./wrap";

import { z } from "zod";
import { openApiDocument } from "../openapi/document";
import { getRuntime } from "../runtime/runtime";
import { accountOperations } from "./accounts";
import { alertRuleOperations } from "./alert-rules";
import { auditEventOperations } from "./audit-events";
import { causeOperations } from "./causes";
import { changeOperations } from "./changes";
import { channelOperations } from "./channels";
import { compareOperations } from "./compare";
import { countOperations } from "./counts";
import { credentialOperations } from "./credentials";
import { deletionOperations } from "./deletion";
import { incidentOperations } from "./incidents";
import { issueOperations } from "./issues";
import { memberOperations } from "./members";
import { type Operation, serverOperation } from "./operation";
import { projectOperations } from "./projects";
import { traceOperations } from "./traces";
import { viewOperations } from "./views";

/** All that a program can ask of Lastword. The REST API and its OpenAPI document are both read from this list. */
export const OPERATIONS: Operation[] = [
  ...traceOperations,
  ...countOperations,
  ...changeOperations,
  ...compareOperations,
  ...causeOperations,
  ...issueOperations,
  ...viewOperations,
  ...alertRuleOperations,
  ...channelOperations,
  ...incidentOperations,
  ...projectOperations,
  ...deletionOperations,
  ...memberOperations,
  ...accountOperations,
  ...credentialOperations,
  ...auditEventOperations,
  serverOperation(
    "GET /openapi.json",
    { summary: "Get this OpenAPI document", role: "signed_in", response: z.record(z.string(), z.unknown()) },
    async () => openApiDocument(OPERATIONS, getRuntime().settings.publicUrl),
  ),
];

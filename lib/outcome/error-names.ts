import type { ErrorKind } from "./names";

/** Some errors are only a bad ending, thrown: they set that ending's flag and have no kind. */
export const THROWN_ENDINGS = ["truncated", "finish_missing", "finish_error", "refusal"] as const;
export type ThrownEnding = (typeof THROWN_ENDINGS)[number];

export type ErrorMeaning = ErrorKind | ThrownEnding;

/** Codes and classes that settle the matter, in lower case. */
const SPECIFIC: Partial<Record<ErrorMeaning, string>> = {
  truncated: `lengthfinishreasonerror maxtokenserror maxtokensreachedexception max_tokens_exceeded max_tokens
    incompleteoutputexception`,
  finish_missing: "incompletestreamerror",
  finish_error: "tool_use_failed json_validate_failed malformed_function_call",
  refusal: "refusal",
  quota: `insufficient_quota credit_balance_exhausted billing_error billing_not_active payment_required budget_exceeded
    budgetexceedederror lmbillingerror token_limit_exceeded servicequotaexceededexception arrearage`,
  rate_limit: "slow_down ramp_limit_exceeded ramplimitexceedederror in_flight_budget_exhausted",
  overloaded: `overloaded overloaded_error overloadederror server_is_overloaded server_overloaded provider_overloaded
    capacity_exceeded flex_unavailable unavailable serviceunavailable serviceunavailableerror
    serviceunavailableexception serviceunavailableresponseerror modelnotreadyexception`,
  context_length: `context_length_exceeded contextwindowexceedederror contextwindowoverflowexception contextoverflowerror
    anthropiccontextoverflowerror openaicontextoverflowerror openaiapicontextoverflowerror googlecontextoverflowerror
    googleinteractionscontextoverflowerror`,
  content_filter: `content_filter responsibleaipolicyviolation content_policy_violation image_content_policy_violation
    moderation_blocked bio_policy cyber_policy misalignment_policy_violation contentfilterfinishreasonerror contentpolicyviolationerror
    contentfilteraiexception contentfiltererror data_inspection_failed datainspectionfailed
    safety prohibited_content blocklist spii recitation`,
  model_not_found:
    "model_not_found deploymentnotfound model_decommissioned invalid_model ai_nosuchmodelerror lmunsupportedmodelerror proxymodelnotfounderror",
  auth: `invalid_api_key api_key_invalid failed_precondition invalidtokenerror nocredentialserror ai_loadapikeyerror
    expiredtokenexception expiredtoken unrecognizedclientexception invalidsignatureexception credentialsprovidererror
    partialcredentialserror tokenretrievalerror defaultcredentialserror refresherror clientauthenticationerror
    credentialunavailableerror`,
  invalid_request: `request_too_large string_above_max_length string_too_long invalid_image_format invalid_base64_image
    invalid_image_url image_too_large image_too_small image_parse_error invalid_image_mode image_file_too_large
    unsupported_image_media_type empty_image_file failed_to_download_image image_file_not_found`,
  timeout: `etimedout deadline_exceeded deadlineexceeded deadlineexceedederror timeout_error softtimelimitexceeded
    timelimitexceeded`,
  cancelled: `aborterror apiuseraborterror requestabortederror responseaborted clientclosedrequesterror cancellederror
    cancelled operationcanceledexception cancellationexception generatorexit`,
  network: `econnreset econnrefused epipe und_err_socket enotfound eai_again ehostunreach enetunreach cert_has_expired
    apiconnectionerror connectionerror connection_error endpointconnectionerror connecterror readerror writeerror
    remoteprotocolerror connectionreseterror connectexception socketexception unknownhostexception httpioexception
    prematurecloseexception connectionclosederror protocolerror serverdisconnectederror clientpayloaderror
    clientconnectorerror clientconnectordnserror clientoserror chunkedencodingerror openaiioexception anthropicioexception
    lmtransporterror anthropicconnectionerror openaiconnectionerror googleconnectionerror`,
  server_error:
    "provider_unavailable modelerrorexception modelstreamerrorexception openaistreamservererror openairesponsesservererror",
  guardrail_blocked: "hooks_failed",
  tool_error: "ai_nosuchtoolerror ai_invalidtoolinputerror",
};

/** Codes and classes that say no more than the HTTP status they stand for. */
const GENERIC: Record<number, string> = {
  400: `invalid_request_error invalid_argument invalidargument badrequesterror validationexception invalid_prompt
    invalid_image badrequestexception lminvalidrequesterror`,
  401: "authentication_error authenticationerror unauthenticated unauthorizedexception lmautherror",
  402: "paymentrequirederror",
  403: "permission_error permission_denied permissiondenied permissiondeniederror accessdeniedexception permissiondeniedexception",
  404: "not_found_error not_found notfound notfounderror resourcenotfoundexception notfoundexception",
  409: "conflict_error conflicterror",
  422: "unprocessableentityerror unprocessableentityexception",
  429: `rate_limit_error rate_limit_exceeded ratelimiterror ratelimitexception resource_exhausted resourceexhausted
    throttlingexception modelthrottledexception toomanyrequestserror lmratelimiterror`,
  500: "server_error servererror api_error internal internalservererror internalserverexception lmservererror",
  502: "badgatewayerror",
};

function byName<Value>(table: object, toValue: (key: string) => Value): Map<string, Value> {
  return new Map(
    Object.entries(table).flatMap(([key, names]: [string, string]) =>
      names.split(/\s+/).map((name) => [name, toValue(key)] as const),
    ),
  );
}

export const MEANING_BY_NAME = byName(SPECIFIC, (key) => key as ErrorMeaning);
export const STATUS_BY_NAME = byName(GENERIC, Number);
export const SPEND_LIMIT = /(?:spend|usage)_?limit_?(?:exceeded|reached)(?:error)?$/;
export const LISTED_SPEND_LIMIT = /^[a-z]+_spend_limit_(?:exceeded|reached)$/;

/** Without its module, as in `httpx.ReadError`, and in lower case. */
export function plainName(name: string): string {
  return name.slice(name.lastIndexOf(".") + 1).toLowerCase();
}

export function meaningOfName(name: string): ErrorMeaning | undefined {
  const plain = plainName(name);
  const listed = MEANING_BY_NAME.get(plain);
  if (listed) return listed;
  if (plain.includes("timeout")) return "timeout";
  return SPEND_LIMIT.test(plain) ? "quota" : undefined;
}

export function statusOfName(name: string): number | undefined {
  return STATUS_BY_NAME.get(plainName(name));
}

/** Only a name from the vocabulary may be taken out of a message, which can quote the prompt. */
export function isListedName(name: string): boolean {
  const plain = name.toLowerCase();
  return MEANING_BY_NAME.has(plain) || STATUS_BY_NAME.has(plain) || LISTED_SPEND_LIMIT.test(plain);
}

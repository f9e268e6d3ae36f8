import protobuf from "protobufjs";

// The fields that Lastword reads or writes, by their numbers in OTLP 1.11. Requests are read by `protobuf-records.ts`,
// which is tested against what this encodes.
const SCHEMA = `
  syntax = "proto2";

  message AnyValue {
    optional string string_value = 1;
    optional bool bool_value = 2;
    optional int64 int_value = 3;
    optional double double_value = 4;
    optional ArrayValue array_value = 5;
    optional KeyValueList kvlist_value = 6;
    optional bytes bytes_value = 7;
  }
  message ArrayValue { repeated AnyValue values = 1; }
  message KeyValueList { repeated KeyValue values = 1; }
  message KeyValue { optional string key = 1; optional AnyValue value = 2; }
  message Resource { repeated KeyValue attributes = 1; }
  message Scope { optional string name = 1; optional string version = 2; }

  message TraceRequest { repeated ResourceSpans resource_spans = 1; }
  message ResourceSpans { optional Resource resource = 1; repeated ScopeSpans scope_spans = 2; }
  message ScopeSpans { optional Scope scope = 1; repeated Span spans = 2; }
  message Span {
    optional bytes trace_id = 1;
    optional bytes span_id = 2;
    optional string trace_state = 3;
    optional bytes parent_span_id = 4;
    optional string name = 5;
    optional int32 kind = 6;
    optional fixed64 start_time_unix_nano = 7;
    optional fixed64 end_time_unix_nano = 8;
    repeated KeyValue attributes = 9;
    optional uint32 dropped_attributes_count = 10;
    repeated Event events = 11;
    optional SpanStatus status = 15;
  }
  message Event { optional fixed64 time_unix_nano = 1; optional string name = 2; repeated KeyValue attributes = 3; }
  message SpanStatus { optional string message = 2; optional int32 code = 3; }

  message LogsRequest { repeated ResourceLogs resource_logs = 1; }
  message ResourceLogs { repeated ScopeLogs scope_logs = 2; }
  message ScopeLogs { optional Scope scope = 1; repeated LogRecord log_records = 2; }
  message LogRecord {
    optional fixed64 time_unix_nano = 1;
    optional AnyValue body = 5;
    repeated KeyValue attributes = 6;
    optional bytes trace_id = 9;
    optional bytes span_id = 10;
    optional fixed64 observed_time_unix_nano = 11;
    optional string event_name = 12;
  }

  message ExportResponse { optional PartialSuccess partial_success = 1; }
  message PartialSuccess { optional int64 rejected = 1; optional string error_message = 2; }
  message RpcStatus { optional int32 code = 1; optional string message = 2; }
`;

const root = protobuf.parse(SCHEMA).root.resolveAll() as protobuf.Root;

export type MessageName = "TraceRequest" | "LogsRequest" | "ExportResponse" | "RpcStatus";

export function messageType(name: MessageName): protobuf.Type {
  return root.lookupType(name);
}

export function allMessageTypes(): protobuf.Type[] {
  return root.nestedArray.filter((nested) => nested instanceof protobuf.Type);
}

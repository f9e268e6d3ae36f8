import type { QueryScope } from "../core/scope";

type Once<Value> = (scope: QueryScope, key: string, read: () => Promise<Value>) => Promise<Value>;

/** Lets the queries of one request share an answer, which also makes them agree on it. */
export function oncePerScope<Value>(): Once<Value> {
  const answers = new WeakMap<QueryScope, Map<string, Promise<Value>>>();
  return (scope, key, read) => {
    const known = answers.get(scope) ?? new Map<string, Promise<Value>>();
    const answer = known.get(key) ?? read();
    answers.set(scope, known.set(key, answer));
    return answer;
  };
}

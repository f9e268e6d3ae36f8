export type Method = (...args: unknown[]) => unknown;

/**
 * Puts `around` in front of one object's method, if it has it, and leaves the class alone. An inherited method is looked
 * up on each call, so instrumentation that patches the class later still runs.
 */
export function patch(
  target: unknown,
  name: string | symbol,
  around: (original: Method, args: unknown[], self: object) => unknown,
): void {
  if (typeof target !== "object" || target === null || typeof Reflect.get(target, name) !== "function") return;
  const own = Object.getOwnPropertyDescriptor(target, name);
  Object.defineProperty(target, name, {
    configurable: true,
    writable: true,
    enumerable: own?.enumerable ?? false,
    value(this: object, ...args: unknown[]): unknown {
      const method: Method = own?.value ?? Reflect.get(Object.getPrototypeOf(target), name);
      return around((...given) => method.apply(this, given), args, this);
    },
  });
}

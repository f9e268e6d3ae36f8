// For tables of records, so that a list of keys and its type both follow from the table.

export type KeysWhere<Table, Shape> = { [Key in keyof Table]: Table[Key] extends Shape ? Key : never }[keyof Table];

/** The keys of the records that have these values. */
export function keysWhere<Table extends Record<string, object>, const Shape extends object>(
  table: Table,
  shape: Shape,
): KeysWhere<Table, Shape>[] {
  const fits = (record: object): boolean =>
    Object.entries(shape).every(([name, value]) => Reflect.get(record, name) === value);
  return Object.entries(table).flatMap(([key, record]) => (fits(record) ? [key as KeysWhere<Table, Shape>] : []));
}

/** The keys of the records that have this property. */
export function keysWith<Table extends Record<string, object>, Name extends string>(
  table: Table,
  name: Name,
): KeysWhere<Table, Record<Name, unknown>>[] {
  return Object.entries(table).flatMap(([key, record]) =>
    name in record ? [key as KeysWhere<Table, Record<Name, unknown>>] : [],
  );
}

export function fromKeys<Key extends string, Value>(
  keys: readonly Key[],
  read: (key: Key) => Value,
): Record<Key, Value> {
  const record = {} as Record<Key, Value>;
  for (const key of keys) record[key] = read(key);
  return record;
}

/** All the keys, with these first. */
export function leadWith<Key>(first: readonly NoInfer<Key>[], keys: readonly Key[]): Key[] {
  return [...new Set([...first, ...keys])];
}

import { AsyncLocalStorage } from "node:async_hooks";
import type postgres from "postgres";

type Transaction = postgres.TransactionSql;
type Step = (sql: Transaction) => unknown;

/** Writes a change's record, in the transaction that it is given. */
export type WriteRecord = (sql: postgres.ISql) => Promise<void>;

export interface AuditedTransaction {
  /**
   * All that `work` writes through Drizzle is one transaction, which ends with `record`: both are committed, or neither.
   * It begins with the first write, so hashing a password or calling a channel before that holds no connection.
   *
   * Work on traces runs in the writer's own transactions, often many. There the record is committed with the first
   * step that changes something, and the later steps stand alone.
   */
  run<Result>(work: () => Promise<Result>, record?: WriteRecord): Promise<Result>;
  /** For dropping a cache, which could be filled with the old state until then. Outside a change it runs at once. */
  afterCommit(action: () => void): void;
}

interface Open {
  sql: Promise<Transaction>;
  /** Commits if `last` succeeds, and else rolls back. */
  end(last: Step): Promise<unknown>;
}

interface Change {
  record?: WriteRecord;
  open?: Open;
  /** Its record is written or given up. What it still does, or has left running, is no part of it. */
  sealed: boolean;
  /** Why its record was not written. A step that is tried again would otherwise stand alone, with no record. */
  failure?: unknown;
  committed: (() => void)[];
}

function openTransaction(pool: postgres.Sql): Open {
  let finish: (last: Step) => void;
  let ended: Promise<unknown>;
  const last = new Promise<Step>((resolve) => {
    finish = resolve;
  });
  const sql = new Promise<Transaction>((resolve, reject) => {
    ended = pool.begin(async (transaction) => {
      resolve(transaction);
      await (await last)(transaction);
    });
    ended.catch(reject);
  });
  return {
    sql,
    end: (step) => {
      finish(step);
      return ended;
    },
  };
}

async function writeRecord(change: Change, sql: Transaction): Promise<void> {
  await change.record?.(sql).catch((error: unknown) => {
    change.failure = error;
    throw error;
  });
}

async function hasWritten(sql: Transaction): Promise<boolean> {
  return (await sql`select where pg_current_xact_id_if_assigned() is not null`).count > 0;
}

/**
 * Gives the two pools that write back as pools that take part in the change under way. That is found by the async
 * context, so it also holds for a library that keeps the database, as better-auth does.
 */
export function joinAuditedTransactions(pools: {
  orm: postgres.Sql;
  writer: postgres.Sql;
}): typeof pools & { audited: AuditedTransaction } {
  const context = new AsyncLocalStorage<Change>();

  function current(): Change | undefined {
    const change = context.getStore();
    return change?.sealed ? undefined : change;
  }

  function transactionOf(change: Change): Open {
    change.open ??= openTransaction(pools.orm);
    return change.open;
  }

  async function commit(change: Change): Promise<void> {
    change.sealed = true;
    if (change.open || change.record) await transactionOf(change).end((sql) => writeRecord(change, sql));
  }

  function statement(...query: Parameters<postgres.Sql["unsafe"]>): unknown {
    const change = current();
    if (!change || (!change.open && /^\s*select\b/i.test(query[0]))) return pools.orm.unsafe(...query);
    const { sql } = transactionOf(change);
    // Drizzle either awaits a query or asks for its values.
    return {
      values: async (): Promise<unknown> => (await sql).unsafe(...query).values(),
      // biome-ignore lint/suspicious/noThenProperty: it stands for a query, which runs when it is awaited
      then: (done: () => void, failed: () => void) => sql.then((open) => open.unsafe(...query)).then(done, failed),
    };
  }

  async function nested(step: Step): Promise<unknown> {
    const change = current();
    return change ? (await transactionOf(change).sql).savepoint(step) : pools.orm.begin(step);
  }

  async function writerStep(...given: [Step] | [string, Step]): Promise<unknown> {
    const [options, step] = given.length === 1 ? ["", given[0]] : given;
    const { failure } = context.getStore() ?? {};
    if (failure) throw failure;
    const change = current();
    // The step is on another connection, and must see what came before it.
    if (change?.open) await commit(change);
    if (!change || change.sealed) return pools.writer.begin(options, step);
    return pools.writer.begin(options, async (sql) => {
      const result = await step(sql);
      if ((await hasWritten(sql)) && !change.sealed) {
        change.sealed = true;
        await writeRecord(change, sql);
      }
      return result;
    });
  }

  async function run<Result>(work: () => Promise<Result>, record?: WriteRecord): Promise<Result> {
    const change: Change = { record, sealed: false, committed: [] };
    try {
      const result = await context.run(change, work);
      if (!change.sealed) await commit(change);
      for (const action of change.committed) action();
      return result;
    } catch (error) {
      change.sealed = true;
      await change.open?.end(() => Promise.reject(error)).catch(() => {});
      throw error;
    }
  }

  return {
    orm: replacing(pools.orm, { unsafe: statement, begin: nested }),
    writer: replacing(pools.writer, { begin: writerStep }),
    audited: { run, afterCommit: (action) => void (current()?.committed.push(action) ?? action()) },
  };
}

function replacing(pool: postgres.Sql, methods: Record<string | symbol, unknown>): postgres.Sql {
  return new Proxy(pool, { get: (target, name) => methods[name] ?? Reflect.get(target, name) });
}

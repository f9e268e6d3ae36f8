import { expect, test } from "vitest";
import { createTestDatabase } from "@/testing/database";
import { insertAuditEvent, listAuditEvents } from "./audit";
import { deleteExpiredAccessRows } from "./expire";
import { acceptInvitation, createFirstAdmin, insertLink, listInvitations, resetPassword } from "./links";
import { addMember, setMemberRole } from "./members";
import { deleteUser, insertUser, listAccounts, setServerAdmin } from "./users";

const db = await createTestDatabase();
const link = (kind, secretHash, more = {}) =>
  insertLink(db, { kind, secretHash, createdBy: "test", expiresAt: new Date(Date.now() + 600_000), ...more });
const invite = (secretHash, email, more) =>
  link("invitation", secretHash, { email, projectId: 1, role: "admin", ...more });
const user = (name, serverAdmin = false) =>
  insertUser(db.orm, { name, email: `${name}@example.com`, serverAdmin }, "hash");
const admins = async () => (await listAccounts(db)).filter(({ serverAdmin }) => serverAdmin);
const join = (secretHash) => acceptInvitation(db, secretHash, { name: "New", passwordHash: "hash" });

test("the set-up links of several copies make one admin between them", async () => {
  const secrets = ["one", "two", "three"];
  for (const secret of secrets) await link("setup", secret);
  const create = (secret) => createFirstAdmin(db, secret, { name: secret, email: `${secret}@example.com` }, "hash");
  expect((await Promise.all(secrets.map(create))).filter(Boolean)).toHaveLength(1);
  await link("setup", "late");
  expect(await create("late")).toBeNull();
  expect(await admins()).toHaveLength(1);
});

test("two admins who remove each other at once leave one", async () => {
  for (let round = 0; round < 10; round++) {
    await user(`rival${round}`, true);
    const [first, second] = await admins();
    const results = await Promise.all([setServerAdmin(db, first.id, false), deleteUser(db, second.id)]);
    expect(results).toContain("last_admin");
    expect(await admins()).toHaveLength(1);
  }
});

test("a link works once, for its own purpose, until it expires or is replaced", async () => {
  await invite("replaced", "guest@example.com");
  await invite("current", "guest@example.com");
  await invite("expired", "late@example.com", { expiresAt: new Date(Date.now() - 1) });
  expect([await join("replaced"), await join("expired"), await resetPassword(db, "current", "hash")]).toEqual([
    null,
    null,
    null,
  ]);
  expect((await Promise.all([join("current"), join("current")])).filter(Boolean)).toHaveLength(1);
});

test("an admin who is demoted cannot come back through an invitation of their own", async () => {
  const { id } = await user("leaving");
  await addMember(db.orm, 1, id, "admin");
  await invite("back door", "alias@example.com", { creatorId: id });
  await invite("unrelated", "other@example.com", { creatorId: "someone else" });
  await setMemberRole(db, 1, id, "viewer");
  expect((await listInvitations(db, 1)).map(({ email }) => email)).toEqual(["other@example.com"]);
});

test("a deleted project's audit log moves to the server's, pages, and ends after 13 months", async () => {
  const [{ id: projectId }] = await db.writer`insert into projects (slug, name) values ('gone', 'Gone') returning id`;
  const record = (action, time) => insertAuditEvent(db, { projectId, actorKind: "person", actor: "a", action, time });
  await record("ancient", new Date(Date.now() - 400 * 86_400_000));
  await record("a year ago", new Date(Date.now() - 366 * 86_400_000));
  await db.writer`delete from projects where id = ${projectId}`;
  await record("the deletion");
  await deleteExpiredAccessRows(db, new Date());
  const first = await listAuditEvents(db, null, { limit: 1 });
  expect(first.events).toMatchObject([{ action: "the deletion" }]);
  expect(await listAuditEvents(db, null, { limit: 1, cursor: first.next })).toMatchObject({
    events: [{ action: "a year ago" }],
    next: null,
  });
});

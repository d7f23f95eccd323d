import { expect, onTestFinished, test } from 'vitest';
import * as account from '../../../shared/console/account.ts';
import { listRuns } from '../../../shared/console/runs.ts';
import * as team from '../../../shared/console/team.ts';
import { useLab } from '../../testing/lab.ts';
import { startServer } from '../../web/server.ts';
import { ownerLink } from '../auth/invitations.ts';
import { recoveryLink } from '../auth/recovery.ts';
import { consoleRoutes } from '../router.ts';
import { ConsoleClient, PASSWORD, signInAs } from '../../testing/console-client.ts';

const lab = useLab({ researcherRoutes: consoleRoutes });
const stranger = (headers = {}) => new ConsoleClient(lab.server.origin, headers);
const whoIs = async (desk) => (await desk.call(account.getSession, {})).member;
const use = (link, fields = {}, desk = stranger()) =>
  desk
    .call(account.acceptInvitation, {
      secret: new URL(link).hash.slice(1),
      name: 'Ada',
      email: 'ada@example.org',
      password: PASSWORD,
      ...fields,
    })
    .then(() => desk);
const withToken = async (desk) =>
  stranger({ Authorization: `Bearer ${(await desk.call(account.createToken, { name: 'script' })).token}` });

async function secondServer(options = {}) {
  const server = await startServer(lab.server.database, { researcherRoutes: consoleRoutes, ...options });
  onTestFinished(() => server.close());
  return `http://127.0.0.1:${server.port}`;
}

test('of several links for the first owner, used at once, exactly one works', async () => {
  const links = [await ownerLink(lab.db, lab.server.origin), await ownerLink(lab.db, lab.server.origin)];
  await expect(use(links[0], { password: 'short' })).rejects.toThrow('at least 12');
  const tries = await Promise.allSettled(
    [...links, links[0]].map((link, index) => use(link, { email: `first${index}@example.org` })),
  );
  expect(tries.map(({ reason }) => String(reason?.code ?? 'joined')).sort()).toEqual([
    'bad-link',
    'bad-link',
    'joined',
  ]);
  expect(await lab.rows('select role from members')).toEqual([{ role: 'owner' }]);
  expect(await ownerLink(lab.db, lab.server.origin)).toBeUndefined();
});

test('nobody can sign up', async () => {
  const response = await fetch(`${lab.server.origin}/api/auth/sign-up/email`, { method: 'POST' });
  expect(response.status).toBe(404);
});

test('an invitation fixes the address and the role, works once, and can expire or be withdrawn', async () => {
  const owner = await signInAs(lab.server, 'owner');
  const inviting = async (email) => (await owner.call(team.inviteMember, { email, role: 'analyst' })).link;
  const link = await inviting(' Grace@Example.org ');
  expect(await whoIs(await use(link, { role: 'owner' }))).toMatchObject({
    email: 'grace@example.org',
    role: 'analyst',
  });
  await expect(use(link)).rejects.toMatchObject({ code: 'bad-link' });
  await expect(inviting('grace@example.org')).rejects.toThrow('is a member already');

  const [late, withdrawn] = [await inviting('late@example.org'), await inviting('gone@example.org')];
  await lab.rows(`update invitations set expires_at = now() where email = 'late@example.org'`);
  const { invitations } = await owner.call(team.getTeam, {});
  expect(invitations.map(({ email }) => email)).toEqual(['gone@example.org']);
  await owner.call(team.withdrawInvitation, invitations[0]);
  for (const dead of [late, withdrawn]) await expect(use(dead)).rejects.toMatchObject({ code: 'bad-link' });
});

test('a session holds on a second server, stores no address, and ends everywhere on signing out', async () => {
  const { email } = await signInAs(lab.server, 'analyst');
  const desk = stranger({ 'X-Forwarded-For': '203.0.113.9', Origin: lab.server.origin });
  await desk.call(account.signIn, { email: email.toUpperCase(), password: PASSWORD });
  const elsewhere = new ConsoleClient(await secondServer(), { Cookie: desk.headers.Cookie });
  expect(await whoIs(elsewhere)).toMatchObject({ email });
  expect(await lab.rows(`select from member_sessions where ip_address <> '' or user_agent <> ''`)).toEqual(
    [],
  );
  await desk.call(account.signOut, {});
  expect(await whoIs(elsewhere)).toBeNull();
});

test('it works under localhost, and behind a proxy with a secure cookie', async () => {
  const credentials = { email: (await signInAs(lab.server, 'analyst')).email, password: PASSWORD };
  const local = `http://localhost:${lab.server.port}`;
  const cookieFrom = async (desk) =>
    (await desk.fetch(account.signIn, credentials)).headers.get('Set-Cookie');
  expect(await cookieFrom(new ConsoleClient(local, { Origin: local }))).toMatch(
    /^suasion.*HttpOnly; SameSite=Strict$/,
  );

  const publicUrl = 'https://study.example.org';
  const proxied = new ConsoleClient(await secondServer({ publicUrl }), { Origin: publicUrl });
  expect(await cookieFrom(proxied)).toMatch(/^__Secure-.*; Secure/);
  expect(await whoIs(proxied)).toMatchObject({ email: credentials.email });
});

test("a stranger's wrong passwords are slowed, and lock nobody out", async () => {
  const [victim, neighbour] = [
    await signInAs(lab.server, 'researcher'),
    await signInAs(lab.server, 'analyst'),
  ];
  await victim.call(account.signOut, {});
  const signIn = async (desk, { email }, password) =>
    (await desk.fetch(account.signIn, { email, password })).status;
  const guessing = Promise.all(Array.from({ length: 20 }, () => signIn(stranger(), victim, 'a wrong guess')));
  expect(await signIn(victim, victim, PASSWORD)).toBe(200);
  expect(await signIn(stranger(), neighbour, PASSWORD)).toBe(200);
  // Ten quick tries, one slow one, and one that waited for the next.
  expect((await guessing).sort((a, b) => a - b)).toEqual([...Array(12).fill(400), ...Array(8).fill(429)]);
  expect(await signIn(stranger(), victim, PASSWORD)).toBe(200);
});

test('strangers get 40 guesses an hour, while a known browser and a sign-in link still let the member in', async () => {
  const victim = await signInAs(lab.server, 'researcher');
  const signIn = async (desk, password) =>
    (await desk.fetch(account.signIn, { email: victim.email, password })).status;
  const statuses = [];
  for (let guess = 0; guess < 42; guess++) {
    // As if the guesses came 5 seconds apart.
    await lab.rows(`delete from sign_in_tries where key like 'slow%'`);
    if (guess === 20) statuses.push(await signIn(stranger(), PASSWORD));
    statuses.push(await signIn(stranger(), 'a wrong guess'));
  }
  expect(statuses).toEqual([...Array(20).fill(400), 200, ...Array(20).fill(400), 429, 429]);
  expect(await signIn(victim, PASSWORD)).toBe(200);
  const back = await use(await recoveryLink(lab.db, lab.server.origin, victim.email));
  expect(await whoIs(back)).toMatchObject({ email: victim.email });
}, 120_000);

test('a sign-in link gives a new password, and ends the sessions and tokens', async () => {
  const victim = await signInAs(lab.server, 'researcher');
  const script = await withToken(victim);
  const signIn = ({ email }, password) => stranger().fetch(account.signIn, { email, password });
  const back = await use(await recoveryLink(lab.db, lab.server.origin, victim.email), {
    password: 'a brand new password',
  });
  expect(await whoIs(back)).toMatchObject({ email: victim.email, role: 'researcher' });
  expect([await whoIs(victim), await whoIs(script)]).toEqual([null, null]);
  expect((await signIn(victim, PASSWORD)).status).toBe(400);
  await expect(recoveryLink(lab.db, lab.server.origin, 'who@example.org')).rejects.toThrow(victim.email);
});

test('changing a password needs the old one, and signs other browsers out', async () => {
  const [desk, other] = [await signInAs(lab.server, 'analyst'), stranger()];
  await other.call(account.signIn, { email: desk.email, password: PASSWORD });
  const password = 'another long password';
  await expect(desk.call(account.changePassword, { current: 'wrong', password })).rejects.toThrow(
    'not right',
  );
  await desk.call(account.changePassword, { current: PASSWORD, password });
  expect([(await whoIs(desk))?.email, await whoIs(other)]).toEqual([desk.email, null]);
});

test('a token is stored as a hash, and only its maker can revoke it', async () => {
  const [desk, colleague] = [await signInAs(lab.server, 'analyst'), await signInAs(lab.server, 'researcher')];
  const script = await withToken(desk);
  expect(await script.call(listRuns, {})).toEqual([]);
  expect(JSON.stringify(await lab.rows('select * from api_tokens'))).not.toContain(
    script.headers.Authorization.slice(-32),
  );
  const [token] = await desk.call(account.listTokens, {});
  expect(token.usedAt).not.toBeNull();
  await expect(colleague.call(account.revokeToken, token)).rejects.toMatchObject({ code: 'not-found' });
  await desk.call(account.revokeToken, token);
  await expect(script.call(listRuns, {})).rejects.toMatchObject({ code: 'unauthenticated' });
});

test('a change of role or a removal holds at once, also for tokens and for links made earlier', async () => {
  const [owner, other] = [await signInAs(lab.server, 'owner'), await signInAs(lab.server, 'owner')];
  const script = await withToken(other);
  const { link } = await other.call(team.inviteMember, { email: 'spare@example.org', role: 'owner' });
  const { id } = await whoIs(other);
  await owner.call(team.changeRole, { id, role: 'analyst' });
  await expect(script.call(team.getTeam, {})).rejects.toMatchObject({ code: 'forbidden' });
  await expect(use(link)).rejects.toMatchObject({ code: 'bad-link' });
  await owner.call(team.removeMember, { id });
  expect([await whoIs(other), await whoIs(script)]).toEqual([null, null]);
  await expect(owner.call(team.removeMember, await whoIs(owner))).rejects.toThrow('another owner');

  const { entries } = await owner.call(team.readAuditLog, { text: other.email });
  expect(entries.map(({ action }) => action)).toEqual([
    'remove-member',
    'change-role',
    'invite',
    'create-token',
    'join',
  ]);
});

test('a stranger cannot make the server read a large body', async () => {
  const response = await stranger().fetch(account.signIn, {
    email: 'a@example.org',
    password: 'x'.repeat(10_000),
  });
  expect(response.status).toBe(413);
});

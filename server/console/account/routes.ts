import { isAPIError } from 'better-auth/api';
import { fromNodeHeaders } from 'better-auth/node';
import { and, asc, eq, max } from 'drizzle-orm';
import * as account from '../../../shared/console/account.ts';
import { UserError } from '../../../shared/errors.ts';
import { apiTokens, members } from '../../db/schema/auth.ts';
import { auditLog } from '../../db/schema/runs.ts';
import { audit } from '../../runs/audit.ts';
import { digest, newSecret } from '../../secrets.ts';
import { identify } from '../auth/admit.ts';
import { findInvitation, hasOwner } from '../auth/invitations.ts';
import { join } from '../auth/join.ts';
import { type Context, route } from '../route.ts';

/** Has better-auth check a password, and passes on the cookie that it sets. */
async function withPassword(
  { auth, request, response }: Context,
  email: string,
  check: () => Promise<{ headers: Headers }>,
  browser = auth.browsers.find(request, email),
): Promise<void> {
  const { headers } = await auth.throttle.attempt({ email, browser }, check).catch((error: unknown) => {
    const isWrong = isAPIError(error) && error.statusCode < 500;
    throw isWrong ? new UserError('invalid', 'That password is not right for this email address.') : error;
  });
  response.append('Set-Cookie', headers.getSetCookie());
  auth.browsers.mark(response, email);
}

/** better-auth is given none of the request's headers, so it has no address or browser name to store. */
function startSession(
  body: { email: string; password: string },
  context: Context,
  browser?: string,
): Promise<void> {
  return withPassword(
    context,
    body.email,
    () => context.auth.api.signInEmail({ body, returnHeaders: true }),
    browser,
  );
}

export const routes = [
  route(account.getSession, async (_input, context) => ({
    member: (await identify(context.request, context))?.member ?? null,
    hasOwner: await hasOwner(context.db),
  })),

  route(account.getLatestChange, async (_input, { db }) => {
    const [entry] = await db.select({ id: max(auditLog.id) }).from(auditLog);
    return { latest: entry?.id ?? 0 };
  }),

  route(account.signIn, startSession),

  route(account.signOut, async (_input, { auth, request, response }) => {
    const { headers } = await auth.api.signOut({
      headers: fromNodeHeaders(request.headers),
      returnHeaders: true,
    });
    response.append('Set-Cookie', headers.getSetCookie());
  }),

  route(account.readInvitation, async ({ secret }, { db }) => {
    const { role, email } = await findInvitation(db, secret);
    const [member] = email ? await db.select().from(members).where(eq(members.email, email)) : [];
    return { role: member?.role ?? role, email, name: member?.name ?? null };
  }),

  route(account.acceptInvitation, async (applicant, context) => {
    const email = await join(context.db, applicant);
    // The link vouches for this browser, however many wrong passwords others have tried.
    await startSession({ email, password: applicant.password }, context, applicant.secret);
  }),

  route(account.changePassword, async ({ current, password }, context) => {
    const { auth, db, member, actor, request } = context;
    await withPassword(context, member.email, () =>
      auth.api.changePassword({
        body: { currentPassword: current, newPassword: password, revokeOtherSessions: true },
        headers: new Headers({ cookie: request.get('Cookie') ?? '' }),
        returnHeaders: true,
      }),
    );
    await audit(db, { actor, action: 'change-password' });
  }),

  route(account.listTokens, (_input, { db, member }) =>
    db.select().from(apiTokens).where(eq(apiTokens.memberId, member.id)).orderBy(asc(apiTokens.id)),
  ),

  route(account.createToken, ({ name }, { db, member, actor }) =>
    db.transaction(async (tx) => {
      const token = `suasion_${newSecret()}`;
      await tx.insert(apiTokens).values({ memberId: member.id, name, hash: digest(token) });
      await audit(tx, { actor, action: 'create-token', details: { name } });
      return { token };
    }),
  ),

  route(account.revokeToken, ({ id }, { db, member, actor }) =>
    db.transaction(async (tx) => {
      const [revoked] = await tx
        .delete(apiTokens)
        .where(and(eq(apiTokens.id, id), eq(apiTokens.memberId, member.id)))
        .returning({ name: apiTokens.name });
      if (!revoked) throw new UserError('not-found', 'You have no such token.');
      await audit(tx, { actor, action: 'revoke-token', details: revoked });
    }),
  ),
];

import { z } from 'zod';
import { noInput, noOutput, operation, timeSchema } from './operation.ts';
import { memberSchema, roleSchema } from './roles.ts';

export const emailSchema = z.string().trim().toLowerCase().pipe(z.email('Give an email address.').max(254));
const nameSchema = z.string().trim().min(1, 'Give a name.').max(100);
const passwordSchema = z.string().min(12, 'Use at least 12 characters.').max(128);
const secretSchema = z.string().max(100).describe('What follows the # in the link.');

export const getSession = operation({
  method: 'GET',
  path: '/session',
  role: 'anyone',
  scope: 'lab',
  summary: 'Who is signed in',
  input: noInput,
  output: z.object({ member: memberSchema.nullable(), hasOwner: z.boolean() }),
});

export const getLatestChange = operation({
  method: 'GET',
  path: '/changes',
  role: 'analyst',
  scope: 'lab',
  summary: 'A number that rises with each entry in the audit log, so that open pages can follow changes',
  input: noInput,
  output: z.object({ latest: z.int() }),
});

export const signIn = operation({
  method: 'POST',
  path: '/session',
  role: 'anyone',
  scope: 'lab',
  summary: 'Sign in',
  input: z.object({ email: emailSchema, password: z.string().min(1).max(128) }),
  output: noOutput,
});

export const signOut = operation({
  method: 'DELETE',
  path: '/session',
  role: 'analyst',
  scope: 'lab',
  browserOnly: true,
  summary: 'Sign out',
  input: noInput,
  output: noOutput,
});

export const readInvitation = operation({
  method: 'POST',
  path: '/join/check',
  role: 'anyone',
  scope: 'lab',
  summary: 'What a one-time link offers',
  input: z.object({ secret: secretSchema }),
  output: z.object({ role: roleSchema, email: z.string().nullable(), name: z.string().nullable() }),
});

export const acceptInvitation = operation({
  method: 'POST',
  path: '/join',
  role: 'anyone',
  scope: 'lab',
  summary: 'Use a one-time link to choose a password, and sign in',
  input: z.object({ secret: secretSchema, name: nameSchema, email: emailSchema, password: passwordSchema }),
  output: noOutput,
});

export const changePassword = operation({
  method: 'PUT',
  path: '/account/password',
  role: 'analyst',
  scope: 'lab',
  browserOnly: true,
  summary: 'Change your password, and sign out everywhere else',
  input: z.object({ current: z.string().min(1).max(128), password: passwordSchema }),
  output: noOutput,
});

export const listTokens = operation({
  method: 'GET',
  path: '/account/tokens',
  role: 'analyst',
  scope: 'lab',
  summary: 'List your API tokens',
  input: noInput,
  output: z.array(
    z.object({ id: z.int(), name: z.string(), createdAt: timeSchema, usedAt: timeSchema.nullable() }),
  ),
});

export const createToken = operation({
  method: 'POST',
  path: '/account/tokens',
  role: 'analyst',
  scope: 'lab',
  browserOnly: true,
  summary: 'Make an API token that acts as you. It is shown once.',
  input: z.object({ name: nameSchema }),
  output: z.object({ token: z.string() }),
});

export const revokeToken = operation({
  method: 'DELETE',
  path: '/account/tokens/:id',
  role: 'analyst',
  scope: 'lab',
  summary: 'Revoke one of your API tokens',
  input: z.object({ id: z.coerce.number<number>().int() }),
  output: noOutput,
});

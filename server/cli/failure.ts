import { UserError } from '../../shared/errors.ts';

/** PostgreSQL's codes for a lost connection, a full disk, a shutdown, a read-only copy and a missing right. */
const DATABASE_TROUBLE = /^(08...|53...|57P..|58...|25006|3D000|42501)$/;
/** The driver gives these no code. */
const CONNECTION_LOST = /^Connection terminated|is not queryable$|^timeout expired$/;

/** What to tell the user of a failure that is not Suasion's own fault. */
function explain(error: unknown): string | undefined {
  if (!(error instanceof Error)) return undefined;
  if (error instanceof UserError) return error.message;
  const { code = '', syscall, message } = error as NodeJS.ErrnoException;
  if (DATABASE_TROUBLE.test(code) || CONNECTION_LOST.test(message) || syscall === 'connect')
    return `The database is not available: ${message}.`;
  // Errors from the operating system, such as a missing folder, name their cause well enough.
  if (syscall) return message;
  return explain(error instanceof AggregateError ? error.errors[0] : error.cause);
}

export async function reportFailure(error: unknown): Promise<void> {
  process.exitCode = 1;
  const explanation = explain(error);
  if (explanation) return console.error(explanation);
  const { log } = await import('../log.ts');
  log.fatal({ err: error }, 'Suasion stopped because of a bug. Please report it.');
}

import pg from 'pg';
import { UserError } from '../../../shared/errors.ts';
import {
  appliedMigrations,
  applyMigrations,
  LEDGER,
  lockSchema,
  type Migration,
  refuseUnknownHistory,
  shippedMigrations,
} from '../migrate.ts';
import { inTransaction } from '../pool.ts';
import { listTables, qualified, useExactSettings } from './catalog.ts';
import { type Header, readBatches, readHeader, type Table, type Totals } from './format.ts';

async function refuseIfUsed(client: pg.ClientBase): Promise<void> {
  for (const { name } of await listTables(client)) {
    const refuseRows = async (): Promise<void> => {
      if (!(await client.query(`select from ${qualified(name)} limit 1`)).rowCount) return;
      throw new UserError(
        'conflict',
        `This database already holds data (in the table "${name}"), and a restore never overwrites any. ` +
          'Name a new folder with --data, or an empty database in DATABASE_URL.',
      );
    };
    await refuseRows(); // Before the lock too, so that a mistaken restore does not hold up a live study.
    await client.query(`lock table ${qualified(name)}`);
    await refuseRows();
  }
}

/** Drops the empty tables, the types and the functions that `migrations` made, to start again from the first. */
async function undoMigrations(client: pg.ClientBase, migrations: Migration[]): Promise<void> {
  const words = new Set(migrations.flatMap(({ sql }) => sql.join(' ').split(/\W+/)));
  const { rows } = await client.query<{ type: string; identity: string; name: string }>(`
    select type, identity, substring(identity from '^public\\."?(\\w+)') as name
    from pg_depend, pg_identify_object(classid, objid, 0)
    where refclassid = 'pg_namespace'::regclass and refobjid = 'public'::regnamespace
      and type in ('table', 'view', 'sequence', 'type', 'function')
      and objid not in (select objid from pg_depend where deptype = 'e')
    order by type <> 'table'`);
  for (const { type, identity, name } of rows) {
    if (words.has(name)) await client.query(`drop ${type} if exists ${identity} cascade`);
  }
  await client.query(`delete from ${LEDGER}`);
}

/** Tables that a researcher added are in no migration. Their rows are kept, in a table of plain columns. */
async function createPlainTable(client: pg.ClientBase, { name, columns }: Table): Promise<void> {
  const definitions: string[] = [];
  for (const column of columns) {
    const { rows } = await client.query<{ type: string }>(
      `select format_type(coalesce(to_regtype($1), 'text'::regtype), -1) as type`,
      [column.type],
    );
    definitions.push(`${pg.escapeIdentifier(column.name)} ${rows[0]!.type}`);
  }
  await client.query(`create table ${qualified(name)} (${definitions.join()})`);
}

/** Gives the database the tables that it had when the backup was made. */
async function rebuildTables(client: pg.ClientBase, header: Header, migrations: Migration[]): Promise<void> {
  const applied = await appliedMigrations(client);
  refuseUnknownHistory('This database', applied, migrations);
  await refuseIfUsed(client);
  if (applied.length > header.migrations.length) await undoMigrations(client, migrations);
  await applyMigrations(client, migrations.slice(0, header.migrations.length));

  const existing = await listTables(client);
  const names = ({ columns }: Table): string => columns.map(({ name }) => name).join(', ');
  for (const table of header.tables) {
    const found = existing.find(({ name }) => name === table.name);
    if (!found) await createPlainTable(client, table);
    else if (names(found) !== names(table)) {
      throw new UserError(
        'conflict',
        `The table "${table.name}" has the columns ${names(table)} in the backup, and ${names(found)} here. ` +
          'Make the same change to this table in the empty database, then restore again.',
      );
    }
  }
}

/**
 * Tables load in any order, and may refer to each other in a circle, so foreign keys are set aside and
 * checked afterwards. Unlike turning them off, this needs no superuser. Triggers have already had their effect.
 */
async function withoutChecks<T>(client: pg.ClientBase, tables: Table[], load: () => Promise<T>): Promise<T> {
  const { rows: keys } = await client.query<{ drop: string; add: string }>(`
    select format('alter table %s drop constraint %I', conrelid::regclass, conname) as drop,
           format('alter table %s add constraint %I %s', conrelid::regclass, conname, pg_get_constraintdef(oid)) as add
    from pg_constraint where contype = 'f' and connamespace = 'public'::regnamespace and conparentid = 0`);
  const triggers = (verb: string): string[] =>
    tables.map(({ name }) => `alter table ${qualified(name)} ${verb} trigger user`);
  await client.query(
    [...keys.map((key) => key.drop), ...triggers('disable'), 'set constraints all immediate'].join(';'),
  );
  const result = await load();
  await client.query([...keys.map((key) => key.add), ...triggers('enable')].join(';'));
  return result;
}

function insertInto({ name, columns }: Table): string {
  const list = columns
    .filter((column) => !column.generated)
    .map((column) => pg.escapeIdentifier(column.name));
  return `insert into ${qualified(name)} (${list.join()}) overriding system value
          select ${list.join()} from unnest($1::${qualified(name)}[])`;
}

async function loadRows(client: pg.ClientBase, file: string, header: Header): Promise<number> {
  const tables = await listTables(client);
  const inserts = new Map(tables.map((table) => [table.name, insertInto(table)]));
  return withoutChecks(client, tables, async () => {
    // Rows that a migration wrote are in the backup too.
    for (const { name } of header.tables) await client.query(`delete from ${qualified(name)}`);
    let count = 0;
    for await (const { table, rows } of readBatches(file)) {
      const insert = inserts.get(table);
      if (!insert) throw new UserError('invalid', `${file} is damaged. Nothing was restored.`);
      await client.query(insert, [rows]);
      count += rows.length;
    }
    return count;
  });
}

async function setSequences(client: pg.ClientBase, header: Header): Promise<void> {
  for (const { name, value } of header.sequences) {
    // RESTART makes the setval that follows part of the transaction.
    await client.query(
      `create sequence if not exists ${qualified(name)}; alter sequence ${qualified(name)} restart`,
    );
    await client.query('select setval($1, $2)', [qualified(name), value]);
  }
}

/** The backup lacks whatever was paid after it was made, so its studies pay nothing until they are reconciled. */
async function holdPayments(client: pg.ClientBase, { createdAt }: Header): Promise<void> {
  if (!(await listTables(client)).some(({ name }) => name === 'restores')) return;
  await client.query(
    `insert into restores (study, backed_up_at)
     select distinct study, $1::timestamptz from runs where mode = 'live'
     on conflict (study) do update set restored_at = now()`,
    [createdAt],
  );
}

/** Loads a backup into a database that holds no data, and migrates it. It is one transaction. */
export async function restore(
  pool: pg.Pool,
  file: string,
  migrations = shippedMigrations(),
): Promise<Totals> {
  const header = await readHeader(file);
  refuseUnknownHistory(file, header.migrations, migrations);
  try {
    return await inTransaction(pool, async (client) => {
      await useExactSettings(client);
      await lockSchema(client);
      await rebuildTables(client, header, migrations);
      const rows = await loadRows(client, file, header);
      await setSequences(client, header);
      await applyMigrations(client, migrations);
      await holdPayments(client, header);
      // A migration may have renamed the backup's tables, or filled new ones.
      const tables = await listTables(client);
      await client.query(tables.map(({ name }) => `analyze ${qualified(name)}`).join(';'));
      return { tables: header.tables.length, rows };
    });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError('unavailable', `Nothing was restored: ${(error as Error).message}`, { cause: error });
  }
}

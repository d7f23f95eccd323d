import { readdir } from 'node:fs/promises';
import { type BankRows, bankRowsSchema } from '../../shared/console/draft-page.ts';
import { bankName } from '../../shared/drafts/names.ts';
import { UserError } from '../../shared/errors.ts';
import { refuseFaults } from '../../shared/faults.ts';
import { readText } from '../files/text.ts';
import { MAX_YAML_MEGABYTES } from '../files/yaml.ts';
import { packagePath } from '../paths.ts';
import { parseBank } from '../study/parse.ts';

/** The text of a shipped bank, if a study names it as the shipped ones do. No path that a draft holds is ever opened. */
export async function shippedBank(path: string): Promise<string> {
  const file = bankName(path);
  const isShipped =
    path.endsWith(`banks/${file}`) && (await readdir(packagePath('studies', 'banks'))).includes(file);
  if (!isShipped) throw new UserError('not-found', `The bank ${file} has not been uploaded.`);
  return readText(packagePath('studies', 'banks', file), MAX_YAML_MEGABYTES);
}

/** The items of an uploaded bank or, without its text, of a shipped one. */
export async function bankRows({ name, text }: { name: string; text?: string }): Promise<BankRows> {
  const { data, syntaxFaults } = parseBank(name, text ?? (await shippedBank(name)), []);
  if (syntaxFaults.length > 0) throw refuseFaults(syntaxFaults);
  const rows = bankRowsSchema.safeParse(data).data;
  if (!rows) throw new UserError('invalid', `${name} is not a list of items.`);
  return rows;
}

import { greatest, group, max, mean, mode, range, rollup, sum } from 'd3-array';
import { UserError } from '../../../shared/errors.ts';
import { fP } from '../../stats/distributions.ts';
import { columnKey } from '../../../shared/table-formats.ts';
import { isMissing } from '../../tables/numbers.ts';
import type { CleanTable } from './clean.ts';
import { type TableRequest, valueColumnsOf } from './request.ts';

/** Fewer different values than this are categories, such as parties or the points of a scale. */
const MIN_IDS = 8;
const MANY_IDS = 20;
const SAYS_PERSON = /^(?:participant|person|subject|respondent|worker|prolificp?)(?:id|no|nr|number|code)?$/;
const SAYS_ID = /(?:^|[\W_])(?:id|Id|ID)$|[a-z]I[dD]$|^(?:pid|PID)$/;
const CODE = /^(?=.*\d)(?=.*[a-z])[\w-]+$|^\S+@\S+$/i;
/** Fractions, dates, times and long texts. */
const NO_ID = /^-?\d*[.,]\d*[1-9]|^-\d|\d[-/.:]\d+[-/.:]\d|^.{65}/s;

/** A column whose values repeat, with the rows that share each value. */
interface Repeats {
  column: string;
  ids: string[];
  sets: number[][];
}

interface Data {
  arms: readonly string[];
  armCount: number;
  /** Each row's outcome, less its arm's mean. */
  deviations: readonly number[];
  /** Some column tells every row apart. */
  hasRowIds: boolean;
}

/** The p-value for rows that share a value being more alike in their outcome than others are. */
function likenessP({ sets }: Repeats, { deviations }: Data): number {
  const between = sum(sets, (rows) => sum(rows, (row) => deviations[row]) ** 2 / rows.length);
  const within = sum(sets.flat(), (row) => deviations[row]! ** 2) - between;
  const [df1, df2] = [sets.length - 1, sum(sets, (rows) => rows.length - 1)];
  return between > 0 ? fP(between / df1 / (Math.max(0, within) / df2), df1, df2) : 1;
}

/** Each value keeps to one arm, and most rows of every arm share theirs with another. */
function isNested({ sets }: Repeats, { arms, armCount }: Data): boolean {
  const inOneArm = sets.filter((rows) => rows.every((row) => arms[row] === arms[rows[0]!]));
  const byArm = [...group(inOneArm, (rows) => arms[rows[0]!]).values()];
  const mostlyRepeats = (own: number[][]): boolean =>
    own.length >= 3 && own.filter((rows) => rows.length === 1).length < own.flat().length / 2;
  return (
    armCount > 1 &&
    inOneArm.length >= 0.9 * sets.length &&
    byArm.length === armCount &&
    byArm.every(mostlyRepeats)
  );
}

/** Whether values repeat as ids do, and as ages, ratings and other answers do not. */
function repeatsLikeIds(repeats: Repeats, data: Data): boolean {
  const { column, ids, sets } = repeats;
  const sizes = sets.map((rows) => rows.length);
  const [rows, usual] = [sum(sizes), mode(sizes)];
  // Nobody gives a large share of all rows, as a code for "none" does.
  if (sets.length < MIN_IDS || max(sizes)! > Math.max(rows / 20, 4 * mean(sizes)!)) return false;
  const coded = SAYS_ID.test(column) || ids.every((id) => CODE.test(id));
  if (coded && sets.length >= rows / 2) return true;
  const regular = usual > 1 && sizes.filter((size) => size === usual).length >= 0.7 * sets.length;
  if (isNested(repeats, data)) return regular || coded || likenessP(repeats, data) < 0.05;
  // What is left crosses the arms, as people in several conditions do, but also topics and trials.
  const couldBePeople =
    (regular && usual <= data.armCount) ||
    (!data.hasRowIds && (regular || coded) && sets.length >= Math.min(usual, MANY_IDS));
  return couldBePeople && likenessP(repeats, data) < 0.01;
}

/**
 * The column that says who gave each row, if people have several. Rows that are taken for different people make
 * intervals wrong. A column is used unasked only if its values repeat as ids do and its heading says that they are
 * people. With only one of these signs, the user is asked.
 */
export function findPerson(
  { table, arms }: CleanTable,
  values: readonly (number | null)[],
  request: TableRequest,
): string | undefined {
  const rows = range(table.size).filter((row) => values[row] !== null);
  const taken = new Set(valueColumnsOf(request).map((column) => table.columns[table.indexOf(column)]));
  const columns = table.columns
    .filter(
      (column) =>
        column !== '' &&
        !taken.has(column) &&
        table.columns.indexOf(column) === table.columns.lastIndexOf(column),
    )
    .flatMap((column): Repeats[] => {
      const cells = table.texts(column);
      const filled = rows.filter((row) => !isMissing(cells[row]!));
      const byId = group(filled, (row) => cells[row]!);
      const ids = [...byId.keys()];
      return filled.length > rows.length / 2 && !ids.some((id) => NO_ID.test(id) && !CODE.test(id))
        ? [{ column, ids, sets: [...byId.values()] }]
        : [];
    });
  const repeating = columns.filter(({ sets }) => sets.some((set) => set.length > 1));
  const unique = columns.filter((column) => !repeating.includes(column));
  const means = rollup(
    rows,
    (own) => mean(own, (row) => values[row])!,
    (row) => arms[row],
  );
  const data: Data = {
    arms,
    armCount: means.size,
    deviations: values.map((value, row) => (value ?? 0) - (means.get(arms[row]) ?? 0)),
    hasRowIds: unique.length > 0,
  };

  const saysPerson = ({ column }: Repeats): boolean => SAYS_PERSON.test(columnKey(column));
  const isNumbered = ({ ids }: Repeats): boolean => ids.every((id) => /\d/.test(id));
  const sure = repeating.find(
    (repeats) =>
      saysPerson(repeats) &&
      ((isNumbered(repeats) && repeats.ids.length >= MANY_IDS) || repeatsLikeIds(repeats, data)),
  );
  if (sure || unique.some(saysPerson)) return sure?.column;

  const given = request.cluster ?? request.partner;
  const clusters = given === undefined ? undefined : table.texts(given);
  const isAllowedFor = ({ sets }: Repeats): boolean =>
    clusters !== undefined && sets.every((set) => set.every((row) => clusters[row] === clusters[set[0]!]));
  const doubtful = greatest(
    repeating.filter(
      (repeats) =>
        !isAllowedFor(repeats) &&
        (repeatsLikeIds(repeats, data) ||
          (saysPerson(repeats) && (isNumbered(repeats) || repeats.ids.length >= MIN_IDS))),
    ),
    ({ ids }) => ids.length,
  );
  if (!doubtful) return undefined;
  const { column, ids } = doubtful;
  throw new UserError(
    'invalid',
    `${table.name}: the ${ids.length} values of column "${column}" look like repeated ids, so its ${rows.length} rows may not be different people. If it says who gave each row, add --person "${column}". If it is something that people shared, such as a message or a class, add --cluster "${column}". If neither, add --no-person.`,
  );
}

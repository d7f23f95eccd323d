import { mkdtemp, rm, truncate, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import writeWorkbook from 'write-excel-file/node';
import { parseTable, readTable } from './read.ts';
import { csvLine, csvText } from './write.ts';

const required = ['arm', 'gift amount'];
const read = (text) => parseTable(text, 'gifts.csv', { required });
const numbers = (separator, ...cells) =>
  read([`arm${separator}gift amount`, ...cells.map((cell) => `a${separator}"${cell}"`)].join('\n')).numbers(
    'gift amount',
  );

async function fileWith(content, name = 'gifts.csv') {
  const folder = await mkdtemp(join(tmpdir(), 'suasion-table-'));
  onTestFinished(() => rm(folder, { recursive: true }));
  await writeFile(join(folder, name), content);
  return join(folder, name);
}

test.each(
  Object.entries({
    clean: 'arm,gift amount\nchat,1.5\nnone,-2\nchat,',
    'saved by a German Excel': '\ufeffarm;gift amount\r\nchat;1,5\r\nnone;-2\r\nchat;\r\n',
    'with tabs and old Mac line ends': 'arm\tgift amount\rchat\t1.5\rnone\t−2\rchat\tNA',
    'with mixed line ends': 'arm,gift amount\r\nchat,1.5\nnone,-2\r\nchat,\n',
    'with a title': 'sep=;\nGifts, by arm, in 2026;\n\narm;gift amount\nchat;1,5\nnone;-2\nchat;#N/A',
    'with empty rows and spaces': ' Arm , GIFT_AMOUNT ,\n\n chat , 1.5 ,\n,,\nnone,-2,\nchat\n\n',
    'joined from two files': 'arm,gift amount\nchat,1.5\narm,gift amount\nnone,-2\nchat,',
    'exported by Qualtrics':
      'arm,gift amount\nArm,"How much,\nin all?"\n"{""ImportId"":""arm""}","{""ImportId"":""QID1""}"\nchat,1.5\nnone,-2\nchat,',
    'copied from a chat': '```csv\narm,gift amount\nchat,1.5\nnone,-2\nchat,\n```\n',
    'exported by Qualtrics, with every line end doubled':
      'arm,gift amount\nArm,How much?\n"{""ImportId"":""arm""}",\nchat,1.5\nnone,-2\nchat,'.replaceAll(
        '\n',
        '\r\r\n',
      ),
    'joined from two Qualtrics exports': ['chat,1.5\n', 'none,-2\nchat,']
      .map((rows) => `arm,gift amount\nArm,How much?\n"{""ImportId"":""arm""}",\n${rows}`)
      .join(''),
    'exported by Qualtrics without import ids':
      'ResponseId,arm,gift amount\nResponse ID,Arm,How much?\nR1,chat,1.5\nR2,none,-2\nR3,chat,',
  }),
)('a file %s gives the same values', async (_, text) => {
  const table = await readTable(await fileWith(text), { required });
  expect(table.texts('arm')).toEqual(['chat', 'none', 'chat']);
  expect(table.numbers('gift amount')).toEqual([1.5, -2, null]);
});

test('the header is found under a title when no column is required', () => {
  const table = parseTable('Questions;;\n\nid;text;answer\nq1;Red, or blue?;1,5', 'bank.csv');
  expect(table.records()).toEqual([{ id: 'q1', text: 'Red, or blue?', answer: '1,5' }]);
});

test('one of several columns shows the header, though rows with notes beside them are wider', () => {
  const text = 'Participant id;Age;;\nff1;34;checked;twice\nff2;a, b, c, d, e;;';
  const table = parseTable(text, 'ages.csv', { oneOf: ['ResponseId', 'participant_id'] });
  expect(table.texts('Participant id')).toEqual(['ff1', 'ff2']);
});

test('a column decides its own decimal mark, and a doubtful one is refused', () => {
  expect(numbers(',', '1,234', '0,5')).toEqual([1.234, 0.5]);
  expect(numbers(',', '1,234', '0.5', '1e3')).toEqual([1234, 0.5, 1000]);
  expect(numbers(';', '1.234', '1 000,5')).toEqual([1234, 1000.5]);
  expect(numbers(';', '1,234')).toEqual([1.234]);
  expect(numbers(',', 'TRUE', 'no', '')).toEqual([1, 0, null]);
  expect(() => numbers(',', '7', '1,234')).toThrow(/row 3.*"1,234" could have a decimal mark or a thousands/);
  expect(() => numbers(';', '1.234')).toThrow(/row 2/);
  expect(() => numbers(';', '1,5', '2.5')).toThrow(/row 3.*decimal mark/);
});

test.each(['five', '0x10', 'Infinity', '1e999', '1.2.3', '5%'])('%s is not a number', (cell) => {
  expect(() => read(`Title\n\narm,gift amount\na,1\n\na,${cell}`).numbers('gift amount')).toThrow(
    `gifts.csv, row 6, column "gift amount": "${cell}" is not a number.`,
  );
});

test.each([
  ['', 'gifts.csv is empty.'],
  ['arm;gift\na;1', 'has no column "gift amount". Its columns are: arm, gift.'],
  ['arm,gift amount,arm\na,1,b', 'two columns named "arm"'],
  ['arm,gift amount\na,1\na,1,5', 'row 3: it has 3 cells, but the header has 2'],
  ['arm,gift amount\na,1\n"a,1\nb,2', 'row 3: a quoted cell is not closed'],
])('%j is refused with its cause', (text, message) => {
  expect(() => read(text)).toThrow(message);
});

test('a file in another encoding, or over the limit, is refused', async () => {
  const path = await fileWith(Buffer.from('arm,gift amount\ncafé,1', 'latin1'));
  await expect(readTable(path)).rejects.toThrow('is not UTF-8 text');
  await truncate(path, 100_000_001);
  await expect(readTable(path)).rejects.toThrow('over the limit of 100 MB');
});

async function workbookWith(sheets) {
  const content = Object.entries(sheets).map(([sheet, data]) => ({ sheet, data }));
  return fileWith(await writeWorkbook(content).toBuffer(), 'gifts.xlsx');
}

test('a workbook gives the values of the sheet that has the columns', async () => {
  const gifts = [
    ['Gifts; by arm'],
    [null],
    ['Arm', 'Gift amount'],
    ['say "hi",\nall', 1.234],
    ['none', 0.1 + 0.2],
    ['chat', null],
  ];
  const table = await readTable(await workbookWith({ About: [['Notes']], Gifts: gifts }), { required });
  expect(table.texts('arm')).toEqual(['say "hi",\nall', 'none', 'chat']);
  expect(table.numbers('gift amount')).toEqual([1.234, 0.3, null]);
  expect(table.rowNumber(1)).toBe(5);
});

test('of two sheets that fit, one must be named', async () => {
  const path = await workbookWith({ Pilot: [required, ['a', 1]], Main: [required, ['a', 2]] });
  await expect(readTable(path, { required })).rejects.toThrow('"Pilot", "Main"');
  expect((await readTable(path, { required, sheet: 'main' })).numbers('gift amount')).toEqual([2]);
});

test('a workbook with a stray cell far away is refused before it fills the memory', async () => {
  const rows = [[...Array(16_000).fill(null), 'x'], ...Array.from({ length: 2000 }, () => ['a'])];
  await expect(readTable(await workbookWith({ Gifts: rows }))).rejects.toThrow('stray cells');
});

test.each([
  ['gifts.sav', 'is an SPSS file'],
  ['gifts.DTA', 'is a Stata file'],
  ['gifts.xls', 'is an Excel 97–2003 workbook'],
  ['gifts.xlsx', 'cannot be opened as an Excel workbook'],
])('%s is named for what it is', async (name, message) => {
  await expect(readTable(await fileWith(Buffer.from([0xd0, 0xcf, 0x11, 0xe0]), name))).rejects.toThrow(
    message,
  );
});

test('text that a spreadsheet would run is escaped, and negative numbers are not', () => {
  expect(csvLine(['=1+1', ' @x', '-2+3', 'a;=1', '-2.5', -3, null, true, 'say "hi"', new Date(0)])).toBe(
    `'=1+1,' @x,'-2+3,"a;=1",-2.5,-3,,true,"say ""hi""",1970-01-01T00:00:00.000Z\n`,
  );
});

test('what is written is read back', () => {
  const text = fc
    .string({ unit: fc.constantFrom(...`'"=+-@,;|\t\n a1é`.split('')) })
    .map((value) => value.trim());
  const row = fc.record({
    text,
    value: fc.double({ noNaN: true, noDefaultInfinity: true }).map((x) => x + 0),
  });
  fc.assert(
    fc.property(fc.array(row), (rows) => {
      const columns = ['text', 'value'];
      const table = parseTable(csvText(columns, rows), 'ours.csv', { required: columns, unescape: true });
      expect(table.texts('text')).toEqual(rows.map((written) => written.text));
      expect(table.numbers('value')).toEqual(rows.map((written) => written.value));
    }),
    { seed: 1, numRuns: 300 },
  );
});

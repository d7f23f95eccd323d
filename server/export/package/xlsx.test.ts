import fc from 'fast-check';
import readExcelFile from 'read-excel-file/node';
import { expect, test } from 'vitest';
import { xlsxOf } from './xlsx.ts';

test('another reader finds every cell in its place, whatever text it holds', async () => {
  const words = fc.string({
    unit: fc.constantFrom(...'<>&"\' \n\t=é'.split(''), '😀', ']]>', '&amp;'),
    maxLength: 8,
  });
  const cell = fc.oneof(
    words.map((text) => `a${text}z`),
    fc.double({ noNaN: true, noDefaultInfinity: true }).map((number) => number + 0),
    fc.boolean(),
    fc.constant(null),
  );
  const row = fc.array(cell, { minLength: 29, maxLength: 29 }).map((cells) => [...cells, 'end']);
  const rows = fc.sample(row, { seed: 1, numRuns: 40 });
  const sheets = [
    { name: 'a & b', rows: [rows.slice(0, 7), [], rows.slice(7)] },
    { name: 'controls', rows: [[['a\u0007b\uFFFF']]], widths: [20] },
  ];
  expect(await readExcelFile(await xlsxOf(sheets))).toEqual([
    { sheet: 'a & b', data: rows },
    { sheet: 'controls', data: [['ab']] },
  ]);
});

test('rows that cannot be read fail the workbook', async () => {
  async function* rows() {
    yield [['a']];
    throw new Error('Unreadable');
  }
  await expect(xlsxOf([{ name: 'a', rows: rows() }])).rejects.toThrow('Unreadable');
});

// The least that makes an Excel workbook: text, numbers and truth values, under a header that stays in view.
// Libraries hold every cell as an object, which took more time and memory than the rest of an export.
import { Readable } from 'node:stream';
import { buffer } from 'node:stream/consumers';
import { ZipFile } from 'yazl';

export type SheetCell = string | number | boolean | null;

export interface Sheet {
  name: string;
  /** Is not read until the sheets before it have been written. */
  rows: AsyncIterable<SheetCell[][]> | Iterable<SheetCell[][]>;
  /** Of the first columns, in characters. */
  widths?: number[];
}

const DECLARATION = '<?xml version="1.0" encoding="UTF-8" standalone="yes"?>\n';
const SCHEMAS = 'http://schemas.openxmlformats.org';
const SPREADSHEET = `${SCHEMAS}/spreadsheetml/2006/main`;
const RELATION = `${SCHEMAS}/officeDocument/2006/relationships`;
const MEDIA_TYPE = 'application/vnd.openxmlformats-officedocument.spreadsheetml';

const ESCAPES: Record<string, string> = {
  '&': '&amp;',
  '<': '&lt;',
  '>': '&gt;',
  '"': '&quot;',
  '\r': '&#13;',
  _: '_x005F_',
};
// Excel reads _x0041_ as a letter. Whatever else this finds has no place in XML, and is dropped.
const SPECIAL = /[&<>"]|_(?=x[\dA-Fa-f]{4}_)|[^\t\n\x20-\uFFFD]/g;

const escaped = (text: string): string => text.replace(SPECIAL, (found) => ESCAPES[found] ?? '');

function columnName(index: number): string {
  return (index >= 26 ? columnName(Math.floor(index / 26) - 1) : '') + String.fromCharCode(65 + (index % 26));
}

function cellXml(cell: SheetCell, place: string): string {
  if (cell === null) return '';
  if (typeof cell === 'number') return `<c r="${place}"><v>${cell}</v></c>`;
  if (typeof cell === 'boolean') return `<c r="${place}" t="b"><v>${Number(cell)}</v></c>`;
  const space = cell.trim() === cell ? '' : ' xml:space="preserve"';
  return `<c r="${place}" t="inlineStr"><is><t${space}>${escaped(cell)}</t></is></c>`;
}

async function* sheetXml({ rows, widths }: Sheet): AsyncGenerator<string> {
  const columns = widths?.map(
    (width, at) => `<col min="${at + 1}" max="${at + 1}" width="${width}" customWidth="1"/>`,
  );
  yield (
    `${DECLARATION}<worksheet xmlns="${SPREADSHEET}"><sheetViews><sheetView workbookViewId="0">` +
    '<pane ySplit="1" topLeftCell="A2" activePane="bottomLeft" state="frozen"/></sheetView></sheetViews>' +
    `${columns ? `<cols>${columns.join('')}</cols>` : ''}<sheetData>`
  );
  const names: string[] = [];
  let number = 0;
  for await (const part of rows) {
    let xml = '';
    for (const row of part) {
      xml += `<row r="${++number}">`;
      row.forEach((cell, at) => (xml += cellXml(cell, `${(names[at] ??= columnName(at))}${number}`)));
      xml += '</row>';
    }
    yield xml;
  }
  yield '</sheetData></worksheet>';
}

function relations(type: string, targets: string[]): string {
  const each = targets.map(
    (target, at) => `<Relationship Id="rId${at + 1}" Type="${RELATION}/${type}" Target="${target}"/>`,
  );
  return `<Relationships xmlns="${SCHEMAS}/package/2006/relationships">${each.join('')}</Relationships>`;
}

/** The same sheets give the same bytes. Their rows come a part at a time, and only the compressed file is held. */
export function xlsxOf(sheets: Sheet[]): Promise<Buffer> {
  const paths = sheets.map((_, at) => `worksheets/sheet${at + 1}.xml`);
  const types = paths.map(
    (path) => `<Override PartName="/xl/${path}" ContentType="${MEDIA_TYPE}.worksheet+xml"/>`,
  );
  const tabs = sheets.map(
    ({ name }, at) => `<sheet name="${escaped(name)}" sheetId="${at + 1}" r:id="rId${at + 1}"/>`,
  );
  const parts = {
    '[Content_Types].xml':
      `<Types xmlns="${SCHEMAS}/package/2006/content-types">` +
      '<Default Extension="rels" ContentType="application/vnd.openxmlformats-package.relationships+xml"/>' +
      '<Default Extension="xml" ContentType="application/xml"/>' +
      `<Override PartName="/xl/workbook.xml" ContentType="${MEDIA_TYPE}.sheet.main+xml"/>${types.join('')}</Types>`,
    '_rels/.rels': relations('officeDocument', ['xl/workbook.xml']),
    'xl/_rels/workbook.xml.rels': relations('worksheet', paths),
    'xl/workbook.xml': `<workbook xmlns="${SPREADSHEET}" xmlns:r="${RELATION}"><bookViews><workbookView/></bookViews><sheets>${tabs.join('')}</sheets></workbook>`,
  };
  const zip = new ZipFile();
  const bytes = zip.outputStream as Readable;
  const options = { mtime: new Date(2000, 0), forceDosTimestamp: true, compressionLevel: 2 };
  for (const [path, xml] of Object.entries(parts))
    zip.addBuffer(Buffer.from(DECLARATION + xml), path, options);
  sheets.forEach((sheet, at) =>
    zip.addReadStreamLazy(`xl/${paths[at]}`, options, (give) =>
      give(
        null,
        Readable.from(sheetXml(sheet), { objectMode: false }).on('error', (error) => bytes.destroy(error)),
      ),
    ),
  );
  zip.end();
  return buffer(bytes);
}

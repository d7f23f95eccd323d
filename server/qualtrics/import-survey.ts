import { sum } from 'd3-array';
import type { ImportedSurvey } from '../../shared/console/qualtrics.ts';
import { UserError } from '../../shared/errors.ts';
import { RESERVED_IDS } from '../../shared/study/checks/steps.ts';
import { studySchema, type StudyFile } from '../../shared/study/study.ts';
import { placeholdersIn, stringsIn } from '../../shared/study/template.ts';
import { MAX_YAML_MEGABYTES } from '../files/yaml.ts';
import { parseStudy } from '../study/parse.ts';
import { Arms } from './arms.ts';
import { blockName, questionsIn } from './block.ts';
import { type Context, type Entry, inParts, nameOf } from './context.ts';
import { Differences, marked, paragraphs, WHOLE_SURVEY } from './differences.ts';
import { convertFlow, questionsInFlow } from './flow.ts';
import { Ids } from './ids.ts';
import { parseQsf, type Survey } from './qsf.ts';
import { beyondRepair, repair } from './repair.ts';
import { studyText } from './study-text.ts';

const RESERVED_STEPS = ['consent', 'debrief', ...RESERVED_IDS, 'link', 'media'];
const MAX_REPAIRS = 10;
const MAX_MARKED_NAMES = 300;
/** The places of a study, which the researcher will set for herself. */
const PLACES = 200;
/** Qualtrics' own codes, where they are not language tags. */
const LANGUAGES = new Map([
  ['ZH-S', 'zh-Hans'],
  ['ZH-T', 'zh-Hant'],
]);

function contextFor(survey: Survey): Context {
  return {
    survey,
    differences: new Differences(),
    arms: new Arms(),
    stepIds: new Ids(RESERVED_STEPS),
    fields: new Map(),
    loopFields: new Map(),
    linkFields: new Set(),
    asked: [],
    shuffled: new Set(),
    ends: [],
    origins: new Map(),
    carried: new Set(),
    conversions: 0,
  };
}

function languageOf({ language }: Survey): string | undefined {
  const tag = LANGUAGES.get(language) ?? language.replace(/^[^-]+/, (code) => code.toLowerCase());
  return studySchema.shape.language.safeParse(tag).data;
}

/** Reports what belongs to no one place in the flow. */
function reportSurvey(context: Context, inFlow: Set<string>): void {
  const { survey, differences, arms, carried, fields, asked } = context;
  const { BackButton, Header, Footer, SurveyTermination } = survey.options;
  const report = (problem: string): void => differences.addCommon(WHOLE_SURVEY, problem);
  report('Write the consent form and the debrief, or move them here from the pages that hold them.');
  report('Fonts, colours, sizes and layout were left out. Underlined text is bold.');
  if (BackButton) report('People cannot go back to an earlier page.');
  if (Header || Footer) report('The header and footer were left out.');
  if (!['', 'DefaultMessage'].includes(SurveyTermination))
    report('The redirect or message after the last page was left out.');
  if (!languageOf(survey)) report(`Its language "${survey.language}" is not known. Set language.`);
  if (!arms.weights().isExact) report("The arms' weights only come near to the randomisers' chances.");
  for (const quota of survey.quotas)
    differences.addCommon(quota, 'This quota was left out. Write it under quotas.');
  for (const field of [...fields.keys()].filter((name) => fields.get(name)!.some(({ html }) => html)))
    differences.addCommon(
      field,
      'The export has no column for this embedded data. It follows from the arm and the answers.',
    );

  for (const block of survey.blocks.values()) {
    if (questionsIn(block).some((id) => !inFlow.has(id)))
      differences.addCommon(
        blockName(block),
        'This block was left out, as the survey flow never comes to it.',
      );
  }
  const met = new Set([...carried, ...asked.map(({ question }) => question)]);
  for (const question of [...inFlow]
    .filter((id) => !met.has(id))
    .flatMap((id) => survey.questions.get(id) ?? []))
    differences.addCommon(
      nameOf(question),
      'This question was left out, as no route that a study can follow leads to it.',
    );
}

function studyOf(context: Context, id: string, steps: Entry[]): StudyFile {
  const { survey, arms, linkFields } = context;
  const used = new Set([
    ...placeholdersIn(steps).map(({ name }) => name),
    ...stringsIn(steps).map(({ text }) => text),
  ]);
  const places = sum(arms.weights().weights);
  return {
    id,
    name: survey.name.trim().slice(0, 200) || id,
    language: languageOf(survey),
    ...arms.written(used),
    perArm: Math.ceil(PLACES / places),
    // As in Qualtrics, a link that lacks a field leaves it empty.
    recruit:
      linkFields.size > 0 ? { keep: [...linkFields].map((name) => ({ name, default: '' })) } : undefined,
    steps,
  };
}

/** Turns a survey file's text into a study that passes the check. The study's id is made from `name`. */
export async function importSurvey({ qsf, name }: { qsf: string; name: string }): Promise<ImportedSurvey> {
  const context = contextFor(parseQsf(qsf));
  const { differences, survey, carried } = context;
  const pages = convertFlow(context, survey.flow, true);
  if (pages.length === 0) throw new UserError('invalid', 'The survey flow leads to no question.');
  const inFlow = questionsInFlow(context);
  reportSurvey(context, inFlow);
  const common = differences.common.map(({ where, problem }) =>
    marked(where === WHOLE_SURVEY ? problem : `${where.slice(0, MAX_MARKED_NAMES)}: ${problem}`),
  );
  const steps: Entry[] = [
    { id: 'consent', kind: 'consent', text: paragraphs(...common) },
    ...inParts(context, pages),
    {
      id: 'debrief',
      kind: 'debrief',
      text: paragraphs(marked('Write the debrief.'), differences.takeMarks()),
    },
  ];
  const id = new Ids().take(name.replace(/\.(?:qsf|ya?ml)$/i, ''), 'survey');

  for (let repairs = 0; ; repairs++) {
    const source = studyText(studyOf(context, id, steps), differences.all);
    if (Buffer.byteLength(source) > MAX_YAML_MEGABYTES * 1_000_000)
      throw new UserError(
        'too-large',
        `The study would be larger than ${MAX_YAML_MEGABYTES} MB. Split the survey.`,
      );
    const { faults } = await parseStudy(source, id, async (file) => ({ file, text: '' }));
    if (faults.length === 0)
      return { source, questions: inFlow.size, carried: carried.size, differences: differences.all };
    if (repairs === MAX_REPAIRS) throw beyondRepair(faults[0]!);
    repair(context, steps, faults);
  }
}

// Follows the survey flow. `reached` is who comes to an element, by the branches and randomisers around it.
import { UNNAMED } from './arms.ts';
import { questionsIn, randomBlock } from './block.ts';
import { conditionOf } from './conditions.ts';
import { apart, asOne, type Context, type Entry, shownIf } from './context.ts';
import { casesOfField, casesOfValue, setField } from './fields.ts';
import { all, any, type Logic, not } from './logic.ts';
import { convertBlock } from './loop.ts';
import { elementsIn, type FlowElement, showsBlock } from './qsf.ts';
import { endFor } from './screen-out.ts';

const FLOW = 'The survey flow';
const SHORT_NAME = /^[\p{L}\p{N}][\p{L}\p{N} .-]{0,29}(?<! )$/u;
const MAX_LINK_FIELDS = 20;
/** Suasion reads these from a recruiter's link itself. */
const RECRUITER_FIELDS = ['PROLIFIC_PID', 'STUDY_ID', 'SESSION_ID'];

/** A block records which of its steps it picked. This keeps a step that only stands for a pick from being shown. */
export const NEVER = { not: { from: 'study.idleMinutes' } };

type Converter = (context: Context, element: FlowElement, reached: Logic) => Entry[];

/** The fields to which some elements give a value. */
function settingsIn(flow: FlowElement[]): Map<string, string> {
  const settings = elementsIn(flow).flatMap(({ EmbeddedData }) => EmbeddedData.filter(isSetting));
  return new Map(settings.map(({ Field, Value }) => [Field, Value]));
}

function isSetting({ Type, Value }: FlowElement['EmbeddedData'][number]): boolean {
  return Type === 'Custom' || (Type !== 'Recipient' && Value !== '');
}

const embeddedData: Converter = (context, { EmbeddedData }, reached) => {
  const { differences, linkFields, fields } = context;
  for (const setting of EmbeddedData) {
    const { Field, Value } = setting;
    if (isSetting(setting)) {
      const cases = casesOfValue(context, Value, reached);
      if (cases.some(({ html }) => html === undefined))
        differences.add(
          FLOW,
          `The field ${Field} is not worked out here. It was set to ${Value.slice(0, 200)}.`,
        );
      setField(context, Field, cases, reached);
    } else if (RECRUITER_FIELDS.includes(Field)) {
      differences.addCommon(Field, "To record Prolific's ids, set recruit.platform to prolific and add pay.");
      fields.set(Field, [{ when: true }]);
    } else if (!fields.has(Field)) {
      if (linkFields.size < MAX_LINK_FIELDS) linkFields.add(Field);
      if (casesOfField(context, Field)[0]!.copyOf) continue;
      linkFields.delete(Field);
      fields.set(Field, [{ when: true }]);
      differences.addCommon(Field, 'This embedded data is not recorded.');
    }
  }
  return [];
};

const block: Converter = (context, { ID }, reached) => {
  const found = context.survey.blocks.get(ID);
  if (!found) context.differences.add(FLOW, `The block ${ID} was left out, as it is not in the file.`);
  return found ? convertBlock(context, found, reached) : [];
};

const isEnd = ({ Type }: FlowElement): boolean => Type === 'EndSurvey';

function reportEnding({ differences }: Context, { Options }: FlowElement): void {
  if (!['', 'DefaultMessage'].includes(Options.SurveyTermination))
    differences.addCommon(
      FLOW,
      'The redirects and messages of its End of Survey elements were left out. Set recruit.redirects if you need them.',
    );
}

const endSurvey: Converter = (context, element, reached) => {
  reportEnding(context, element);
  if (reached === true) context.ends.push(true);
  else endFor(context, FLOW, { when: true, reached, ends: reached });
  return [];
};

const branch: Converter = (context, { BranchLogic, Flow }, reached) => {
  const { differences, lastStep } = context;
  // A test that cannot be made must neither end the survey for everyone nor hide questions.
  const fallback = !elementsIn(Flow).some(isEnd);
  const when = conditionOf(context, BranchLogic, reached, fallback, (problem) =>
    differences.add(FLOW, problem),
  );
  if (when === false) return [];
  const [first] = elementsIn(Flow).filter(({ Type }) => !['EmbeddedData', 'Group'].includes(Type));
  if (first && isEnd(first) && when !== true) {
    reportEnding(context, first);
    endFor(context, FLOW, { when, reached, ends: all(reached, when), flag: first.Options.ResponseFlag });
    return [];
  }
  const entries = convertFlow(context, Flow, all(reached, when));
  if (when !== true) context.lastStep = entries.length > 0 ? undefined : lastStep;
  return shownIf(context, 'branch', entries, when);
};

/** What to call a randomiser and its elements: a field that they set to short, different values, or else their own names. */
function namesOf({ survey }: Context, elements: FlowElement[]): { name: string; levels: string[] } {
  const settings = elements.map((element) => settingsIn([element]));
  const named = [...settings[0]!.keys()].map((name) => ({
    name,
    levels: settings.map((set) => set.get(name) ?? ''),
  }));
  const described = elements.map(({ ID, Description }) => survey.blocks.get(ID)?.Description ?? Description);
  return (
    [...named, { name: UNNAMED, levels: described.map((name) => name.replaceAll('_', ' ')) }].find(
      ({ levels }) =>
        levels.every((level) => SHORT_NAME.test(level)) && new Set(levels).size === levels.length,
    ) ?? { name: UNNAMED, levels: elements.map((_, index) => String(index + 1)) }
  );
}

/** A randomiser that shows one of its elements. */
function oneOf(context: Context, elements: FlowElement[], reached: Logic): Entry[] {
  const { arms, differences, stepIds } = context;
  const { name, levels } = namesOf(context, elements);
  const fields = [...settingsIn(elements).keys()];
  const setsCondition = fields.length > 0 || (arms.count === 1 && reached === true);
  // Where answers have set a field for others, as when a tie is broken at random, the field is no treatment.
  const followsAnswers = fields.some((field) =>
    casesOfField(context, field).some(({ when }) => !arms.decides(when)),
  );
  const isStratum = fields.includes(name) && arms.has(name, levels);
  const isArms = setsCondition && (!followsAnswers || isStratum);
  const inArm = isArms ? arms.cross(name, levels, reached) : undefined;
  if (inArm) {
    if (!arms.decides(reached))
      differences.add(
        FLOW,
        `Everyone is given an arm for "${name}", but it applies only within its branch, and is not balanced there.`,
      );
    return apart(context, elements, (element, index) => {
      const entries = convertFlow(context, [element], all(reached, inArm[index]!));
      return shownIf(context, levels[index]!.toLowerCase(), entries, inArm[index]!);
    }).flat();
  }

  const id = stepIds.take(fields.includes(name) ? name.toLowerCase() : 'one-of', 'one-of');
  if (isArms)
    differences.add(
      FLOW,
      `The arms would be too many, so "${name}" is drawn by a block, and recorded as ${id}.first.`,
    );
  const picks = levels.map((level) => ({
    from: `${id}.first`,
    equals: stepIds.take(`${id} ${level.toLowerCase()}`, 'pick'),
  }));
  arms.assume(`${id}.first`, any(not(reached), ...picks));
  const steps = apart(context, elements, (element, index): Entry => {
    const own = picks[index]!.equals;
    const entries = convertFlow(context, [element], all(reached, picks[index]!));
    return entries.length > 0
      ? { id: own, kind: 'block', steps: entries }
      : { id: own, kind: 'text', text: levels[index]!, showIf: NEVER };
  });
  return [{ id, kind: 'block', pick: 1, steps }];
}

const randomiser: Converter = (context, { Flow, SubSet = Flow.length }, reached) => {
  if (SubSet < 1) return [];
  if (Flow.length < 2) return convertFlow(context, Flow, reached);
  if (SubSet < 2) return oneOf(context, Flow, reached);

  const { differences, ends } = context;
  for (const id of questionsShownBy(context, Flow)) context.shuffled.add(id);
  const isSubset = SubSet < Flow.length;
  const setBy = Flow.map((element) => [...settingsIn([element]).keys()]);
  const uncertain = new Set(
    setBy.flat().filter((field) => isSubset || setBy.filter((set) => set.includes(field)).length > 1),
  );
  if (uncertain.size > 0)
    differences.add(
      FLOW,
      `After this randomiser, these fields depend on its draw and are not known: ${[...uncertain].join(', ')}.`,
    );
  const endsBefore = ends.length;
  const steps = apart(
    context,
    Flow,
    (element): Entry[] => {
      const entries = convertFlow(context, [element], reached);
      if (entries.length > 0) return [asOne(context, `${entries[0]!.id} pages`, entries)];
      // An element without pages still takes one of the places.
      return isSubset
        ? [{ id: context.stepIds.take('nothing', ''), kind: 'text', text: 'Nothing', showIf: NEVER }]
        : [];
    },
    isSubset ? 'subset' : undefined,
  ).flat();
  for (const field of uncertain) setField(context, field, [{ when: true }], reached);
  if (ends.length > endsBefore) {
    differences.add(
      FLOW,
      `An end of the survey within a randomiser does not stop ${isSubset ? 'what follows it' : "the randomiser's other pages"}.`,
    );
    if (isSubset) ends.length = endsBefore;
  }
  return randomBlock(context, 'random', steps, Math.floor(SubSet));
};

/** Such as a web service or an authenticator. What it holds is kept. */
const unknown: Converter = (context, { Type, ResponseMap, Flow }, reached) => {
  context.differences.add(FLOW, `An element of the type "${Type}" was left out before this point.`);
  for (const { value } of ResponseMap) setField(context, value, [{ when: true }], reached);
  return convertFlow(context, Flow, reached);
};

const CONVERTERS = new Map<string, Converter>([
  ['EmbeddedData', embeddedData],
  ['Branch', branch],
  ['BlockRandomizer', randomiser],
  ['Randomizer', randomiser],
  ['EndSurvey', endSurvey],
  ['Group', (context, { Flow }, reached) => convertFlow(context, Flow, reached)],
]);

export function convertFlow(context: Context, flow: FlowElement[], reached: Logic): Entry[] {
  const endsBefore = context.ends.length;
  // Each stretch of the flow is for those who have not ended the survey before it.
  const stretches: { open: Logic; entries: Entry[] }[] = [{ open: true, entries: [] }];
  let endsSeen = endsBefore;
  for (const element of flow) {
    if (context.ends.length > endsSeen) {
      endsSeen = context.ends.length;
      const open = context.arms.among(reached, all(...context.ends.slice(endsBefore).map(not)));
      if (open === false) break;
      stretches.push({ open, entries: [] });
    }
    const convert = showsBlock(element) ? block : (CONVERTERS.get(element.Type) ?? unknown);
    stretches.at(-1)!.entries.push(...convert(context, element, reached));
  }
  return stretches.flatMap(({ open, entries }) => shownIf(context, 'continuing', entries, open));
}

function questionsShownBy({ survey }: Context, flow: FlowElement[]): string[] {
  const ids = new Set(
    elementsIn(flow)
      .filter(showsBlock)
      .map(({ ID }) => ID),
  );
  return [...ids].flatMap((id) => survey.blocks.get(id) ?? []).flatMap(questionsIn);
}

/** The questions of the blocks that stand in the flow, before its end. */
export function questionsInFlow(context: Context): Set<string> {
  const { flow } = context.survey;
  const end = flow.findIndex(isEnd);
  return new Set(questionsShownBy(context, end < 0 ? flow : flow.slice(0, end)));
}

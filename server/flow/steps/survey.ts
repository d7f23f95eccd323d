import { itemDefinitionOf } from '../../../shared/items/index.ts';
import { NOT_APPLICABLE } from '../../../shared/items/likert.ts';
import { memoize } from '../../../shared/memoize.ts';
import {
  survey as definition,
  type SurveyAnswer,
  surveyAnswerSchema,
  type SurveyStep,
  type SurveyView,
} from '../../../shared/steps/survey.ts';
import { pageOf } from '../items/page.ts';
import { shownOn, type StoredResponse, takePage } from '../items/take.ts';
import { playAll, type Playback, playbackMeasures, playbackResponses, takePlayback } from './playback.ts';
import type { StepBehaviour } from './behaviour.ts';

const STRAIGHT_LINE = 5;

const ratingsOf = memoize(
  (step: SurveyStep) => new Set(step.items.flatMap((item) => itemDefinitionOf(item).ratings?.(item) ?? [])),
);

interface StoredSurvey extends Playback {
  responses: StoredResponse[];
}

export const survey: StepBehaviour<SurveyStep, SurveyView, SurveyAnswer, StoredSurvey> = {
  answerSchema: surveyAnswerSchema,

  view: (step, { scope }) => ({
    kind: 'survey',
    text: scope.fill(step.text),
    playToEnd: step.playToEnd,
    items: pageOf(step, scope).questions.map(({ view, id, showIf, item }) => ({
      id,
      text: item.text,
      required: 'required' in item && item.required,
      showIf,
      ...view,
    })),
  }),

  take(step, answer, context) {
    const page = pageOf(step, context.scope);
    const texts = [
      context.scope.fill(step.text),
      shownOn(page, answer).map(({ item, view }) => [item.text, view]),
    ];
    const playback = takePlayback(step, texts, answer.played, context);
    return { responses: takePage(page, answer, context.timedOut), ...playback };
  },

  screensOut: ({ responses }) => responses.some(({ failed }) => failed?.onFail === 'screen-out'),

  measures(step, { answer, item: bankItem }) {
    // Someone could also type these words, and they would then be an answer.
    const isNumeric = (question: string): boolean =>
      definition.measures!(step).some(({ name, type }) => name === question && type === 'number');
    const answers = (answer?.responses ?? [])
      .filter(({ question, value }) => value !== null && !(value === NOT_APPLICABLE && isNumeric(question)))
      .map(({ question, item, value, label }) => ({ name: question, item, value: value!, label }));
    return [...answers, ...playbackMeasures(step, answer, bankItem)];
  },

  notAsked: (_step, { answer }) =>
    (answer?.responses ?? []).flatMap(({ question, item, asked }) =>
      asked === false ? [{ name: question, item }] : [],
    ),

  flags(step, { answer, events }) {
    const responses = answer?.responses ?? [];
    const failures = (type: string): number => responses.filter(({ failed }) => failed?.type === type).length;
    const rated = ratingsOf(step);
    const ratings = responses.filter(
      ({ question, value }) => rated.has(question) && typeof value === 'number',
    );
    return {
      attention: failures('attention'),
      comprehension:
        failures('comprehension') + Number(events.some(({ type }) => type === 'comprehension-retry')),
      straightLining: Number(
        ratings.length >= STRAIGHT_LINE &&
          new Set(ratings.map(({ point, value }) => point ?? value)).size === 1,
      ),
    };
  },

  responses: (_step, stored, item) => [
    ...stored.responses.map(({ question, item, value, label, typing, asked }) => ({
      question,
      item,
      value,
      label,
      typing,
      asked,
    })),
    ...playbackResponses(stored, item),
  ],

  // What is sent for a question that these answers hide is ignored.
  simulate(step, view, simulator, scope) {
    const answers = pageOf(step, scope).questions.map((question) => ({
      id: question.id,
      ...question.simulate(simulator),
    }));
    return {
      played: playAll(view),
      values: Object.fromEntries(
        answers.flatMap(({ id, value }) => (value === undefined ? [] : [[id, value]])),
      ),
      parts: Object.fromEntries(answers.flatMap(({ id, parts }) => (parts ? [[id, parts]] : []))),
    };
  },
};

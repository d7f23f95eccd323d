import { type ReactNode, useState } from 'react';
import { shownAmong } from '../../../shared/items/shown.ts';
import type { SurveyView } from '../../../shared/steps/survey.ts';
import { PlaybackContext, usePlayback } from '../media/playback.tsx';
import { StepForm, type StepProps } from '../study/step-form.tsx';
import { answerOf, type Entries, readItem } from '../survey/answers.ts';
import { Item } from '../survey/item.tsx';
import { useControls } from '../survey/items/index.ts';
import { goToFirstFault } from '../survey/question.tsx';
import { useDraft } from '../ui/draft.ts';
import { Markdown } from '../ui/markdown.tsx';
import { useLanguage } from '../ui/text.tsx';

export function Survey({ view, step }: StepProps<SurveyView>): ReactNode {
  const controls = useControls(view.items);
  const language = useLanguage();
  const [entries, setEntries] = useDraft<Entries>(`survey ${step.position}`, {});
  // A question that appears later is not at fault before the person has tried to go on without it.
  const [tried, setTried] = useState<string[]>([]);
  const all = view.items.map((item, index) => {
    const [control, entered] = [controls[index]!, entries[item.id] ?? {}];
    return {
      id: item.id,
      showIf: item.showIf,
      item,
      control,
      entered,
      ...readItem(item, control, entered, language),
    };
  });
  const shown = shownAmong(all, ({ answer }) => answer);
  const playback = usePlayback(step.position, view.playToEnd, [view.text, shown.map(({ item }) => item)]);
  const answer = { ...answerOf(shown), played: playback.played };

  function submit(): void {
    if (shown.some(({ fault }) => fault)) goToFirstFault(() => setTried(shown.map(({ id }) => id)));
    else if (playback.confirm()) step.submit(answer);
  }

  return (
    <StepForm step={step} onContinue={submit} entered={answer}>
      <PlaybackContext value={playback.report}>
        {view.text && <Markdown text={view.text} />}
        {shown.map(({ id, item, control, entered, fault }) => (
          <Item
            key={id}
            {...{ item, control, entered }}
            fault={tried.includes(id) ? fault : null}
            onChange={(changed) => setEntries((others) => ({ ...others, [id]: changed }))}
          />
        ))}
      </PlaybackContext>
      {playback.notice}
    </StepForm>
  );
}

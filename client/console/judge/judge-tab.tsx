import { Autocomplete, Button, Checkbox, NativeSelect, NumberInput, SimpleGrid, Stack } from '@mantine/core';
import { useForm } from '@mantine/form';
import type { ReactNode } from 'react';
import { judgeTranscripts, listJudgeChoices } from '../../../shared/console/judge.ts';
import { listModels } from '../../../shared/console/keys.ts';
import type { OutputOf } from '../../../shared/console/operation.ts';
import { getBlinding } from '../../../shared/console/results.ts';
import { PROVIDERS, type Provider } from '../../../shared/model.ts';
import { isRefusal, saveFile, useAction, useRead } from '../api.ts';
import { Blinded } from '../results/blinded.tsx';
import { useRun } from '../runs/use-run.ts';
import { LongWait } from '../ui/long-wait.tsx';
import { Section } from '../ui/page.tsx';
import { Loaded, Problem } from '../ui/states.tsx';

/** A frame without an address of its own would look for `#section` at the console's. */
function keepLinksInside(page: Document): void {
  for (const link of page.querySelectorAll('a[href^="#"]'))
    link.setAttribute('href', `about:srcdoc${link.getAttribute('href')}`);
}

function Scores({ report, scores }: OutputOf<typeof judgeTranscripts>): ReactNode {
  const files = { 'report.html': report, 'scores.csv': scores };
  const buttons = Object.entries(files).map(([name, text]) => (
    <Button key={name} variant="default" onClick={() => saveFile(name, new Blob([text]))}>
      Download {name}
    </Button>
  ));
  return (
    <Section title="Scores" actions={buttons}>
      <iframe
        title="The judge’s report"
        sandbox="allow-same-origin"
        srcDoc={report}
        onLoad={({ currentTarget }) => keepLinksInside(currentTarget.contentDocument!)}
        style={{ height: '80vh', border: 0 }}
      />
    </Section>
  );
}

function JudgeForm({
  run,
  rubrics,
  recipients,
  scripted,
}: { run: string } & OutputOf<typeof listJudgeChoices>): ReactNode {
  const form = useForm({
    initialValues: {
      rubric: rubrics[0]!.id,
      // The scripted judge's scores are random, so real chats never get it unasked.
      provider: (scripted ? 'scripted' : 'openai') as Provider,
      name: scripted ? 'default' : '',
      maxTokens: 1_000_000,
      allowNewRecipient: false,
    },
  });
  const { rubric, provider, name, maxTokens, allowNewRecipient } = form.values;
  const offered = useRead(
    listModels,
    { provider: provider === 'scripted' ? 'openai' : provider },
    { enabled: provider !== 'scripted', staleTime: 60_000 },
  );
  const judge = useAction(judgeTranscripts, { quiet: true });
  const start = (): void =>
    judge.mutate({ run, rubric, model: `${provider}:${name.trim()}`, maxTokens, allowNewRecipient });
  return (
    <Stack>
      <Section
        title="Judge the chats"
        description="A model reads each chat, and scores it by a rubric. Scores are kept, so judging again shows them and pays only for what is new."
      >
        <form onSubmit={form.onSubmit(start)}>
          <Stack>
            <NativeSelect
              label="Rubric"
              description={rubrics.find(({ id }) => id === rubric)?.about}
              data={rubrics.map(({ id, title }) => ({ value: id, label: title }))}
              {...form.getInputProps('rubric')}
            />
            <SimpleGrid cols={{ base: 1, sm: 3 }}>
              <NativeSelect
                label="Provider"
                data={PROVIDERS}
                value={provider}
                onChange={({ target: { value } }) =>
                  form.setValues({
                    provider: value as Provider,
                    name: value === 'scripted' ? 'default' : '',
                    allowNewRecipient: false,
                  })
                }
              />
              <Autocomplete
                label="Model"
                required
                withAsterisk={false}
                data={provider === 'scripted' ? ['default'] : offered.data?.models}
                {...form.getInputProps('name')}
              />
              <NumberInput
                label="Limit on tokens"
                min={1}
                required
                withAsterisk={false}
                allowDecimal={false}
                thousandSeparator
                hideControls
                {...form.getInputProps('maxTokens')}
              />
            </SimpleGrid>
            {(allowNewRecipient || isRefusal(judge.error, 'forbidden')) && (
              <Checkbox
                label="Our ethics approval covers sending transcripts to this provider"
                description={`The consent form named ${recipients.join(' and ') || 'no AI service'}. This is logged.`}
                {...form.getInputProps('allowNewRecipient', { type: 'checkbox' })}
              />
            )}
            <Problem error={judge.error} />
            <Button type="submit" loading={judge.isPending} style={{ alignSelf: 'flex-start' }}>
              Judge
            </Button>
            {judge.isPending && (
              <LongWait>
                The judge reads every chat. If you leave, it goes on: judge again later to see the scores.
              </LongWait>
            )}
          </Stack>
        </form>
      </Section>
      {judge.data && <Scores {...judge.data} />}
    </Stack>
  );
}

export default function JudgeTab(): ReactNode {
  const run = useRun().id;
  const [choices, blinding] = [useRead(listJudgeChoices, { run }), useRead(getBlinding, { run })];
  return (
    <Loaded query={blinding}>
      {({ blinded, recruiting }) =>
        blinded ? (
          <Blinded run={run} recruiting={recruiting} />
        ) : (
          <Loaded query={choices}>{(data) => <JudgeForm run={run} {...data} />}</Loaded>
        )
      }
    </Loaded>
  );
}

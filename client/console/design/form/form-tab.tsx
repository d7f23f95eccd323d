import { Anchor, Badge, Button, Paper, Stack } from '@mantine/core';
import { keepPreviousData } from '@tanstack/react-query';
import { FileCode } from 'lucide-react';
import { type ReactNode, useEffect, useState } from 'react';
import { Link, useLocation, useSearchParams } from 'react-router';
import { getDraftPage } from '../../../../shared/console/draft-page.ts';
import type { StudyDocument } from '../../../../shared/drafts/document.ts';
import { fieldOf } from '../../../../shared/drafts/fields.ts';
import { stepPathsIn } from '../../../../shared/drafts/pages.ts';
import type { Path } from '../../../../shared/study/primitives.ts';
import { studySchema } from '../../../../shared/study/study.ts';
import { useRead } from '../../api.ts';
import { Section } from '../../ui/page.tsx';
import { Empty } from '../../ui/states.tsx';
import { UnusedBanks } from '../banks/bank-files.tsx';
import classes from '../design.module.css';
import { Pages } from '../pages/pages.tsx';
import { Summary } from '../summary.tsx';
import type { OpenDraft } from '../use-draft.ts';
import { asText, FormContext } from './context.ts';
import { Fields } from './controls/fields.tsx';
import { Control } from './controls/index.tsx';
import { type PartName, partOf, PARTS, pathOfFault, reveal } from './places.ts';

const STUDY = fieldOf(studySchema);

function PartLinks({ open, faulty }: { open: PartName; faulty: PartName[] }): ReactNode {
  return (
    <nav aria-label="Parts of the study" className={classes.parts}>
      {Object.entries(PARTS).map(([name, { title }]) => {
        const faults = faulty.filter((part) => part === name).length;
        return (
          <Anchor
            key={name}
            component={Link}
            to={`?part=${name}`}
            aria-current={name === open ? 'true' : undefined}
            underline="never"
          >
            {title}
            {faults > 0 && (
              <Badge color="red" size="sm" ms={6} title="Things to fix">
                {faults}
              </Badge>
            )}
          </Anchor>
        );
      })}
    </nav>
  );
}

function Forms({ draft, file }: { draft: OpenDraft; file: StudyDocument }): ReactNode {
  const { id, version, faults } = draft.saved;
  const [query] = useSearchParams();
  const [shelf] = useState(() => new Map<string, unknown>());
  const [arm, setArm] = useState<string>();
  const data = file.get([]);
  const asked = query.get('part') ?? '';
  const part = Object.hasOwn(PARTS, asked) ? (asked as PartName) : 'basics';
  const steps = part === 'pages' ? stepPathsIn(data) : [];
  const step = steps.find((one) => one.slice(1).join('.') === query.get('page')) ?? steps[0];
  const stepId = step && asText(file.get([...step, 'id']));
  const described = useRead(
    getDraftPage,
    { id, version, step: stepId, arm },
    { placeholderData: keepPreviousData, gcTime: 0, staleTime: 'static' },
  );
  const location = useLocation();
  const { path: linked } = (location.state ?? {}) as { path?: Path };
  useEffect(() => {
    if (linked) reveal(linked);
  }, [linked]);

  const { title, description } = PARTS[part];
  return (
    <FormContext value={{ draft, file, edit: draft.edit, page: described.data, linked, shelf, Control }}>
      <PartLinks open={part} faulty={faults.map((fault) => partOf(pathOfFault(data, fault)[0]))} />
      {part === 'pages' ? (
        <Pages step={step} arm={arm} onArm={setArm} />
      ) : (
        <div className={classes.editing}>
          <Section title={title} description={description}>
            <Fields key={part} path={[]} field={STUDY} only={(key) => partOf(key) === part} />
          </Section>
          <Stack gap="lg" className={classes.aside}>
            <Summary draft={draft} />
            <UnusedBanks draft={draft} />
          </Stack>
        </div>
      )}
    </FormContext>
  );
}

export function FormTab({ draft }: { draft: OpenDraft }): ReactNode {
  if (draft.file) return <Forms draft={draft} file={draft.file} />;
  const action = (
    <Button component={Link} to={`/design/${draft.saved.id}/yaml`}>
      Open the YAML
    </Button>
  );
  return (
    <Paper withBorder>
      <Empty icon={FileCode} title="The forms cannot read this file" action={action}>
        Its YAML has a fault, such as a wrong indentation. Fix that, or restore an earlier version.
      </Empty>
    </Paper>
  );
}

import { Check, Pencil } from "lucide-react";
import { type ReactNode, useState } from "react";
import { useViewer } from "@/components/shell/viewer";
import { Button } from "@/components/ui/button";
import { ConfirmButton } from "@/components/ui/confirm-button";
import { Field } from "@/components/ui/field";
import { Form } from "@/components/ui/form";
import { Checkbox, Input } from "@/components/ui/input";
import { Link } from "@/components/ui/link";
import { LoadFailure } from "@/components/ui/load-states";
import { useApiForm } from "@/components/ui/use-api-form";
import { useJson } from "@/components/ui/use-json";
import { parseFilter } from "@/lib/model/filter";
import { termsOf, valueLabel } from "@/lib/model/filter-terms";
import { href } from "@/lib/model/links";
import { formatTimeFilter } from "@/lib/model/time-labels";
import { MAX_VIEW_NAME_LENGTH, type SavedView, viewHref, viewQuery } from "@/lib/views/view";
import { useList } from "./list-context";

interface ViewFormProps {
  /** Left out to save a new one. */
  view?: SavedView;
  /** The list as it is now. */
  query: string;
  onDone: () => void;
}

function ViewForm({ view, query, onDone }: ViewFormProps): ReactNode {
  const form = useApiForm({
    path: `/api/v1/views${view ? `/${view.id}` : ""}`,
    refresh: false,
    onSuccess: onDone,
    method: view ? "PATCH" : "POST",
    body: (data) => ({ name: data.get("name"), ...((!view || data.has("replace")) && { query }) }),
  });
  const actions = view && <Button onClick={onDone}>Cancel</Button>;
  return (
    <Form form={form} submit="Save" actions={actions} className="gap-2.5! p-3">
      <Field
        label={view ? "Name" : "Save this list as"}
        hint={!view && "Everyone in the project will see it."}
        error={form.fieldError("name")}
      >
        <Input
          name="name"
          defaultValue={view?.name}
          maxLength={MAX_VIEW_NAME_LENGTH}
          autoComplete="off"
          autoFocus={Boolean(view)}
          required
        />
      </Field>
      {view && view.query !== query && <Checkbox name="replace">Replace its filters with the list's</Checkbox>}
    </Form>
  );
}

function ViewSummary({ view }: { view: SavedView }): ReactNode {
  const { zone, now } = useViewer();
  const filter = parseFilter(view.query);
  const summary = [...termsOf(filter).map(valueLabel), formatTimeFilter(filter.time, zone, now)].join(" · ");
  return (
    <span title={summary} className="block truncate text-faint text-xs">
      {summary}
    </span>
  );
}

export function SavedViews({ canEdit, onChosen }: { canEdit: boolean; onChosen: () => void }): ReactNode {
  const list = useList();
  const { data, error, retry } = useJson<{ views: SavedView[] }>(href("/api/v1/views", list.project));
  const [editing, setEditing] = useState<SavedView | null>(null);
  const query = viewQuery(list);

  function done(): void {
    setEditing(null);
    retry();
  }

  if (error) return <LoadFailure title="The views could not be loaded" message={error} onRetry={retry} />;
  if (!data) return <div className="h-28" />;
  if (editing) {
    return (
      <div className="relative">
        <ViewForm key={editing.id} view={editing} query={query} onDone={done} />
        {/* Outside the form, which the confirmation's own submit would reach. */}
        <div className="absolute right-3 bottom-3.5">
          <ConfirmButton label="Delete" subject={editing.name} path={`/api/v1/views/${editing.id}`} onDone={done}>
            Everyone in the project loses this view. Its traces stay.
          </ConfirmButton>
        </div>
      </div>
    );
  }
  return (
    <div className="divide-y">
      {data.views.length === 0 ? (
        <p className="p-3 text-muted">No saved views yet. A view keeps the list's filters, range and sort.</p>
      ) : (
        <ul className="max-h-80 overflow-y-auto p-1">
          {data.views.map((view) => (
            <li key={view.id} className="flex items-center gap-1">
              <Link
                href={viewHref(list.project, view)}
                aria-current={view.query === query || undefined}
                onClick={onChosen}
                className="flex min-w-0 flex-1 items-center gap-2 rounded-[5px] px-2 py-1.5 -outline-offset-2 hover:bg-ink/7"
              >
                <span className="min-w-0 flex-1">
                  <span className="block truncate font-medium">{view.name}</span>
                  <ViewSummary view={view} />
                </span>
                {view.query === query && <Check />}
              </Link>
              {canEdit && (
                <Button variant="ghost" size="icon" aria-label={`Edit ${view.name}`} onClick={() => setEditing(view)}>
                  <Pencil />
                </Button>
              )}
            </li>
          ))}
        </ul>
      )}
      {canEdit && !data.views.some((view) => view.query === query) && <ViewForm query={query} onDone={done} />}
    </div>
  );
}

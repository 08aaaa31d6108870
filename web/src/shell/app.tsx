import type { VNode } from "preact";
import { useErrorBoundary, useMemo } from "preact/hooks";
import type { Model } from "../../../lib/client/index.ts";
import { Learner } from "../api/learner.ts";
import { loadModels, models } from "../api/project.ts";
import { useQuery } from "../api/query.ts";
import { key } from "../api/session.ts";
import { AskView } from "../ask/view.tsx";
import { CompareView } from "../compare/view.tsx";
import { YourDataView } from "../data/view.tsx";
import { LayoutsView } from "../layouts/view.tsx";
import { ProjectView } from "../project/view.tsx";
import { Failure, Loaded } from "../ui/states.tsx";
import { Toast } from "../ui/toast.tsx";
import { Header } from "./header.tsx";
import { NoModel } from "./no-model.tsx";
import { route } from "./route.ts";
import { SignIn } from "./sign-in.tsx";
import { pickModel } from "./subject.ts";

const USER_VIEWS = { ask: AskView, compare: CompareView, layouts: LayoutsView };

function UserView({ view, model }: { view: keyof typeof USER_VIEWS; model: Model }): VNode {
  const learner = useMemo(() => new Learner(model, route.value.user), []);
  const ready = useQuery(() => learner.loadLog().then(() => true), []);
  const View = USER_VIEWS[view];
  return (
    <Loaded query={ready} rows={8}>
      {() => <View learner={learner} />}
    </Loaded>
  );
}

function Page({ model }: { model?: Model }): VNode {
  const [error, retry] = useErrorBoundary();
  const { view, user } = route.value;
  if (error) return <Failure error={error} retry={retry} />;
  if (view === "data") return <YourDataView />;
  if (view === "project") return <ProjectView model={model} />;
  if (!model) return <NoModel />;
  return <UserView key={JSON.stringify([model.id, user])} view={view} model={model} />;
}

function Console(): VNode {
  const { view, model: named } = route.value;
  // A model that was made elsewhere, such as with curl, shows on the next move.
  const loaded = useQuery(loadModels, [view, named]);
  const model = loaded.data && pickModel(view, models.value, named);
  return (
    <>
      <Header model={model} />
      <main>
        <Loaded query={loaded} rows={8}>
          {() => <Page key={view} model={model} />}
        </Loaded>
      </main>
      <Toast />
    </>
  );
}

export function App(): VNode {
  return key.value ? <Console key={key.value} /> : <SignIn />;
}

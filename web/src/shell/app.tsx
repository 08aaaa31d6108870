import type { VNode } from "preact";
import { useErrorBoundary } from "preact/hooks";
import type { Model } from "../../../lib/client/index.ts";
import { learnerOf } from "../api/learner.ts";
import { loadModels, models } from "../api/project.ts";
import { useQuery } from "../api/query.ts";
import { key } from "../api/session.ts";
import { YourDataView } from "../data/view.tsx";
import { InsightsView } from "../insights/view.tsx";
import { ModelView } from "../model/view.tsx";
import { ProjectView } from "../project/view.tsx";
import { Failure, Loaded } from "../ui/states.tsx";
import { Toast } from "../ui/toast.tsx";
import { Header } from "./header.tsx";
import { NoModel } from "./no-model.tsx";
import { route } from "./route.ts";
import { SignIn } from "./sign-in.tsx";
import { pickModel } from "./subject.ts";
import { UserView } from "./user-view.tsx";

function Page({ model }: { model?: Model }): VNode {
  const [error, retry] = useErrorBoundary();
  const { view, user } = route.value;
  if (error) return <Failure error={error} retry={retry} />;
  if (view === "data") return <YourDataView />;
  if (view === "project") return <ProjectView />;
  if (!model) return <NoModel />;
  if (view === "model") return <ModelView key={model.id} model={model} />;
  if (view === "insights") return <InsightsView key={model.id} model={model} />;
  const learner = learnerOf(model, user);
  return <UserView key={learner} view={view} learner={learner} />;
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

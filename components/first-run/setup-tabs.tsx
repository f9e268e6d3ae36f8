import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Prose } from "@/components/causes/prose";
import { Code } from "@/components/ui/code";
import { CodeBlock } from "@/components/ui/code-block";
import { Tabs } from "@/components/ui/tabs";
import {
  OPENAI_CLIENT,
  PYTHON_FRAMEWORKS,
  type PythonSetup,
  pythonApp,
  pythonInstall,
} from "@/lib/setup/python-frameworks";
import {
  COLLECTOR_PORTS,
  collectorSetup,
  dockerEndpoint,
  exporterSettings,
  NODE_APP,
  nodeInstall,
  nodeRun,
  pythonRun,
  pythonSdkInstall,
  pythonSdkRun,
  type SetupTarget,
  standInSettings,
} from "@/lib/setup/snippets";

function Steps({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-col gap-3 [&>p]:max-w-[78ch] [&>p]:text-muted">{children}</div>;
}

function runTitle(providerKey: string): string {
  return `Run it, with ${providerKey} set`;
}

const SDK_RUN_TITLE = "Start your application through it";

function sampleApp(target: SetupTarget, app: ReactNode): ReactNode {
  const standIn = standInSettings(target);
  return (
    <details className="group/sample">
      <summary className="flex w-fit cursor-pointer list-none items-center gap-1 rounded-sm font-medium">
        <ChevronRight className="text-faint group-open/sample:rotate-90" />
        No application{standIn && " or provider key"} at hand?
      </summary>
      <div className="mt-3 flex flex-col gap-3">
        {app}
        {standIn && (
          <CodeBlock language="bash" title="With no key, let this server stand in for the model" code={standIn} />
        )}
      </div>
    </details>
  );
}

function nodeTab(target: SetupTarget): ReactNode {
  return (
    <Steps>
      <p>
        With no change to your code, Lastword's SDK sees every outcome of OpenAI, Anthropic and Gemini calls, under any
        framework. It sends no prompt or answer.
      </p>
      <CodeBlock language="bash" title="Install, in your application's folder" code={nodeInstall(target)} />
      <CodeBlock language="bash" title={SDK_RUN_TITLE} code={nodeRun(target)} />
      {sampleApp(target, <CodeBlock language="typescript" title="app.js" code={NODE_APP} />)}
    </Steps>
  );
}

function pythonExample(target: SetupTarget, setup: PythonSetup): ReactNode {
  return (
    <Steps>
      <p>
        <Prose text={setup.note} />
      </p>
      <CodeBlock
        language="bash"
        title="Install, in a virtual environment with Python 3.11 or later"
        code={pythonInstall(setup)}
      />
      <CodeBlock language="python" title="app.py" code={pythonApp(setup)} />
      <CodeBlock language="bash" title={runTitle(setup.providerKey)} code={pythonRun(target, setup)} />
    </Steps>
  );
}

function pythonSdkExample(target: SetupTarget): ReactNode {
  return (
    <Steps>
      <p>
        Lastword's SDK sees every outcome of OpenAI, Anthropic, Gemini, Bedrock and LiteLLM calls, under most frameworks
        and with no change to your code. It sends no prompt or answer. The other tabs use each library's own tracing,
        which adds a framework's steps and tools.
      </p>
      <CodeBlock
        language="bash"
        title="Install, in a virtual environment with Python 3.10 or later"
        code={pythonSdkInstall(target)}
      />
      <CodeBlock language="bash" title={SDK_RUN_TITLE} code={pythonSdkRun(target)} />
      {sampleApp(target, <CodeBlock language="python" title="app.py" code={pythonApp(OPENAI_CLIENT)} />)}
    </Steps>
  );
}

function pythonTab(target: SetupTarget): ReactNode {
  const setups = [OPENAI_CLIENT, ...PYTHON_FRAMEWORKS];
  return (
    <Tabs
      label="Library"
      tabs={[
        { label: "Lastword SDK", content: pythonSdkExample(target) },
        ...setups.map((setup) => ({ label: setup.name, content: pythonExample(target, setup) })),
      ]}
    />
  );
}

function exporterTab(target: SetupTarget): ReactNode {
  return (
    <Steps>
      <p>If your model calls are traced already, in any language, these settings send their spans here.</p>
      <CodeBlock language="bash" code={exporterSettings(target)} />
    </Steps>
  );
}

function collectorTab(target: SetupTarget): ReactNode {
  return (
    <Steps>
      <p>
        Start it with <Code>otelcol --config collector.yaml</Code>, and point your applications at{" "}
        <Code>http://localhost:{COLLECTOR_PORTS.http}</Code>. To a Collector that you have, add only the exporter.
      </p>
      <CodeBlock language="yaml" title="collector.yaml" code={collectorSetup(target)} />
    </Steps>
  );
}

function dockerTab(endpoint: string): ReactNode {
  return (
    <Steps>
      <p>
        In a container, <Code>localhost</Code> is the container itself. With Docker Desktop, send its spans to this
        address:
      </p>
      <CodeBlock code={endpoint} />
      <p>
        On Linux that name leads to Docker's bridge, where Lastword does not listen by default. Keep the other tabs'
        address, and share the host's network with <Code>--network host</Code>, or <Code>network_mode: host</Code> in
        Compose.
      </p>
    </Steps>
  );
}

export function SetupTabs({ target }: { target: SetupTarget }): ReactNode {
  const fromDocker = dockerEndpoint(target);
  const tabs = [
    { label: "Node", content: nodeTab(target) },
    { label: "Python", content: pythonTab(target) },
    { label: "Any exporter", content: exporterTab(target) },
    { label: "Collector", content: collectorTab(target) },
    ...(fromDocker ? [{ label: "Docker", content: dockerTab(fromDocker) }] : []),
  ];
  return <Tabs label="Set-up" tabs={tabs} />;
}

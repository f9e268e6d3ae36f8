import type { ReactNode } from "react";
import { CodeBlock } from "@/components/ui/code-block";
import { SDK_INSTALL, type SetupTarget, sdkSetup } from "@/lib/traces/setup-snippets";

export function SdkSetup({ target }: { target: SetupTarget }): ReactNode {
  return (
    <div className="flex flex-col gap-3">
      <p className="max-w-[70ch] text-muted">
        For Node. It sees the endings that other instrumentation loses, such as refusals and cut streams, and sends no
        prompt or answer.
      </p>
      <CodeBlock language="bash" code={SDK_INSTALL} />
      <CodeBlock language="typescript" code={sdkSetup(target)} />
    </div>
  );
}

import { GeistMono } from "geist/font/mono";
import { GeistSans } from "geist/font/sans";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { readPreferences } from "@/components/shell/read-preferences";
import { TapShield } from "@/components/shell/tap-shield";
import { ViewerProvider } from "@/components/shell/viewer";
import { OUTCOME_COLOR_VARIABLES } from "@/components/ui/outcome-style";
import "./globals.css";

export const metadata: Metadata = {
  title: { default: "Lastword", template: "%s · Lastword" },
  description: "How every model call ended",
  icons: { icon: { url: "/icon.svg", type: "image/svg+xml" }, apple: "/apple-touch-icon.png" },
  manifest: "/manifest.webmanifest",
};

export default async function RootLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { theme, zone, letterKeys } = await readPreferences();
  return (
    <html
      lang="en"
      data-theme={theme}
      style={OUTCOME_COLOR_VARIABLES}
      className={`${GeistSans.variable} ${GeistMono.variable}`}
    >
      <body className="bg-canvas text-ink text-sm antialiased">
        <ViewerProvider zone={zone} letterKeys={letterKeys} renderedAt={new Date()}>
          <div className="isolate">{children}</div>
        </ViewerProvider>
        <TapShield />
      </body>
    </html>
  );
}

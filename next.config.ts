import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // Without it, a lock file in some parent directory would be taken for the project's root.
  turbopack: { root: import.meta.dirname },
  // For `forbidden()`, which answers a page with 403.
  experimental: { authInterrupts: true },
  // `npm run typecheck` checks them, and a user's first start need not wait for that.
  typescript: { ignoreBuildErrors: true },
  images: { unoptimized: true },
  // Left external, as shiki is by default, a package becomes a symlink in .next, which npm pack drops.
  transpilePackages: ["shiki", "geist"],
};

export default config;

import type { NextConfig } from "next";

const config: NextConfig = {
  poweredByHeader: false,
  devIndicators: false,
  agentRules: false,
  // Without it, a lock file in some parent directory would be taken for the project's root.
  turbopack: { root: import.meta.dirname },
  images: { unoptimized: true },
};

export default config;

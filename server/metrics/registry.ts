import { Registry } from "prom-client";

/** This process's own figures. Dashboards and alerts rely on their names and labels, so those never change. */
export const registry: Registry = new Registry();

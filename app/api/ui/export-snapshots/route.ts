export { exportSnapshotRoute as POST } from "@/server/api/routes/export-snapshots";

export { otherSessionsRoute as DELETE } from "@/server/api/routes/other-sessions";

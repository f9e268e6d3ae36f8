export { profileRoute as PATCH } from "@/server/api/routes/profile";

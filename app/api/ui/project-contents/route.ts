export { projectContentsRoute as GET } from "@/server/api/routes/project-contents";

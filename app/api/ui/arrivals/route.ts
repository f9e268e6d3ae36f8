export { arrivalsRoute as GET } from "@/server/api/routes/arrivals";

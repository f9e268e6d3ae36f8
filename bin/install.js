import { installIfNeeded } from "./checkout.js";

installIfNeeded();

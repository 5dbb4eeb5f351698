// Python takes longest to start, so it starts before the page's other scripts have arrived.
import { Host } from "../element/host.js";
import { waitingRelease } from "./waiting-release.js";

waitingRelease.then((waiting) => waiting || Host.spare.push(new Host("first", "default")));

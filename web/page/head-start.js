// Python takes longest to start, so it starts before the page's other scripts have arrived.
import { Host } from "../element/host.js";

Host.spare.push(new Host("first", "default"));

import { z } from "zod";
import type { PortForwards } from "../port-forward.ts";

export const STREAM_TOPICS = {
  portForwards: z.object({}),
};

export interface StreamTopicData {
  portForwards: PortForwards;
}

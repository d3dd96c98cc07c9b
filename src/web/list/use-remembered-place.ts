import { useRouter } from "@tanstack/react-router";
import { useState } from "react";

export interface Place {
  scrollTop: number;
  cursor: number;
}

const MAX_PLACES = 50;
const places = new Map<string, Place>();

/** Where the list was when a row was opened from this entry of the history, so that Back returns to it. */
export function useRememberedPlace(): { place: Place | undefined; remember: (place: Place) => void } {
  const { history } = useRouter();
  const entry = () => `${history.location.state.__TSR_index} ${history.location.href}`;
  const [place] = useState(() => places.get(entry()));
  function remember(next: Place) {
    if (places.size >= MAX_PLACES) places.clear();
    places.set(entry(), next);
  }
  return { place, remember };
}

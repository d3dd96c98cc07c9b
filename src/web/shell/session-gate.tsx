import { Button, TextInput } from "@mantine/core";
import { IconKey, IconPlugOff } from "@tabler/icons-react";
import { Navigate } from "@tanstack/react-router";
import { useState, type ReactNode } from "react";
import { toProblem } from "../../model/errors.ts";
import { secretIn, storeLaunchSecret } from "../api/launch-secret.ts";
import { reconnect, useSessionQuery } from "../api/session.ts";
import { useClusterName } from "../navigation/use-search.ts";
import { Loading, RetryButton, State } from "../ui/states.tsx";
import { Brand } from "./sidebar.tsx";
import { Shell } from "./shell.tsx";

/** Shows the console once the server accepts our secret and the address names a cluster. */
export function SessionGate() {
  const { data: session, error, isFetching } = useSessionQuery();
  const cluster = useClusterName();
  // A query with no data forgets its error while it asks again, which would take the form from under the user.
  const [lastError, setLastError] = useState(error);
  if (error !== lastError && (error || !isFetching)) setLastError(error);
  const problem = lastError ? toProblem(lastError) : undefined;

  if (problem?.reason === "LaunchSecretRequired")
    return (
      <Outside>
        <SecretPrompt checking={isFetching} />
      </Outside>
    );
  if (!session) {
    return (
      <Outside>
        {problem ? (
          <State failed icon={IconPlugOff} title="Could not reach Quarterdeck">
            <p>{problem.message}</p>
            <RetryButton />
          </State>
        ) : (
          <Loading />
        )}
      </Outside>
    );
  }
  // Pinned, so that `kubectl config use-context` never turns an open tab to another cluster.
  if (!cluster && session.defaultCluster) {
    return <Navigate to="." search={(search) => ({ ...search, cluster: session.defaultCluster })} replace />;
  }
  return <Shell key={cluster} session={session} />;
}

function Outside({ children }: { children: ReactNode }) {
  return (
    <main className="outside">
      <h1>
        <Brand />
      </h1>
      {children}
    </main>
  );
}

function SecretPrompt({ checking }: { checking: boolean }) {
  const [pasted, setPasted] = useState("");
  const [submitted, setSubmitted] = useState<string>();
  const secret = secretIn(pasted);
  const complaint = secret
    ? "That is not the secret of the console that is running now."
    : "That holds no secret. Paste the whole link, with its #token= part.";

  return (
    <State icon={IconKey} title="Open the link from your terminal">
      <p>
        When Quarterdeck starts, it prints a link that ends in <code>#token=…</code>. That secret keeps other programs
        away from your clusters, and changes with each start. Open the link, or paste it here to stay on this page.
      </p>
      <form
        className="secret-form"
        onSubmit={(event) => {
          event.preventDefault();
          setSubmitted(pasted);
          if (!secret) return;
          storeLaunchSecret(secret);
          reconnect();
        }}
      >
        <TextInput
          flex={1}
          autoFocus
          aria-label="Link or secret"
          placeholder={`${location.origin}/#token=…`}
          value={pasted}
          error={submitted === pasted && !checking && complaint}
          onChange={(event) => setPasted(event.currentTarget.value)}
        />
        <Button type="submit" variant="filled">
          Continue
        </Button>
      </form>
    </State>
  );
}

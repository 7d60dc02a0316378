{{ include "waiter.hook" . }}

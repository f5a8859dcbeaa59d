# Setpiece servers as an Agones fleet. docs/several-servers.md makes the secrets that this names.
apiVersion: agones.dev/v1
kind: Fleet
metadata:
  name: setpiece
spec:
  # No `replicas`: the autoscaler below owns that, and applying this file again would reset it.
  template:
    spec:
      ports:
        - name: game
          protocol: UDP
          containerPort: 8910
          portPolicy: Dynamic
      health:
        # Long enough for a migration. A server reports every two seconds.
        initialDelaySeconds: 30
        periodSeconds: 5
        failureThreshold: 3
      counters:
        rooms: { capacity: 256 }
        players: { capacity: 220 }
      eviction:
        # A server finishes its matches on SIGTERM, but can take over ten minutes to.
        safe: OnUpgrade
      template:
        metadata:
          labels:
            app.kubernetes.io/name: setpiece
        spec:
          # drain-seconds, and a minute to write the last saves and recordings.
          terminationGracePeriodSeconds: 780
          securityContext:
            runAsNonRoot: true
            fsGroup: 10001
          containers:
            - name: setpiece
              image: registry.example/setpiece:0.2.0
              args:
                - serve
                - --http=0.0.0.0:8910
                - --certificate=/etc/setpiece/tls.crt
                - --private-key=/etc/setpiece/tls.key
                - --max-connections=220
                - --log-format=json
              env:
                - name: SETPIECE_NAME
                  valueFrom:
                    fieldRef: { fieldPath: metadata.name }
              envFrom:
                # SETPIECE_STORE, SETPIECE_ADMIN_TOKEN and SETPIECE_RECEIPT_TOKEN.
                - secretRef: { name: setpiece }
              resources:
                requests: { cpu: "1", memory: 256Mi }
                limits: { memory: 512Mi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
              volumeMounts:
                - { name: data, mountPath: /var/lib/setpiece }
                - { name: certificate, mountPath: /etc/setpiece, readOnly: true }
          volumes:
            - name: data
              emptyDir: {}
            - name: certificate
              secret: { secretName: setpiece-certificate, defaultMode: 288 }
---
# Keeps one empty server ready.
apiVersion: autoscaling.agones.dev/v1
kind: FleetAutoscaler
metadata:
  name: setpiece
spec:
  fleetName: setpiece
  policy:
    type: Buffer
    buffer: { bufferSize: 1, minReplicas: 2, maxReplicas: 20 }
---
# For the shop and for operators, inside the cluster. Any server can take a receipt or a ban.
apiVersion: v1
kind: Service
metadata:
  name: setpiece-api
spec:
  selector:
    app.kubernetes.io/name: setpiece
  ports:
    - { name: http, protocol: TCP, port: 8910 }

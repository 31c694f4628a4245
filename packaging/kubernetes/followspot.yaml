# Spreads a site's cameras over pods. docs/fleets.md tells how to use it.
apiVersion: v1
kind: ConfigMap
metadata:
  name: followspot
data:
  # Pod N runs the cameras in N.json.
  0.json: |
    {"version": 1,
     "cameras": [{"name": "gate", "input": "rtsp://viewer@gate.example/main"},
                 {"name": "yard", "input": "rtsp://viewer@yard.example/main"}]}
  1.json: |
    {"version": 1,
     "cameras": [{"name": "till", "input": "rtsp://viewer@till.example/main",
                  "output": "video/{stem}/%F_%H%M%S.mkv", "hide": "faces", "segment": "10m", "keep": "15GB"}]}
---
apiVersion: v1
kind: Service
metadata:
  name: followspot
spec:
  clusterIP: None  # each pod has a page of its own, at followspot-N.followspot
  selector:
    app.kubernetes.io/name: followspot
  ports:
    - name: http
      port: 8765
---
# A StatefulSet, because no camera may run twice, and because zones and unsent events must outlast a pod.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: followspot
spec:
  replicas: 2  # one for each file in the ConfigMap
  serviceName: followspot
  podManagementPolicy: Parallel
  selector:
    matchLabels:
      app.kubernetes.io/name: followspot
  template:
    metadata:
      labels:
        app.kubernetes.io/name: followspot
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false
      terminationGracePeriodSeconds: 30
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        fsGroup: 10001
        fsGroupChangePolicy: OnRootMismatch
        seccompProfile:
          type: RuntimeDefault
      containers:
        - name: followspot
          image: registry.example/followspot:0.1.0
          args:
            - run
            - --config=/etc/followspot/site/$(POD_INDEX).json
            - --password-file=/etc/followspot/secrets/camera-password
            - --serve=0.0.0.0:8765
            - --token-file=/etc/followspot/secrets/token
            - --zones=zones.json
            - --events=events/%F.jsonl
          env:
            - name: POD_INDEX
              valueFrom:
                fieldRef:
                  fieldPath: metadata.labels['apps.kubernetes.io/pod-index']
          ports:
            - name: http
              containerPort: 8765
          # A camera that is down is no reason to restart, so /healthz does not depend on it.
          startupProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 2
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            timeoutSeconds: 5
            failureThreshold: 6
          # Whole cores: it starts a worker for each that the limit allows.
          resources:
            requests: {cpu: "2", memory: 2Gi}
            limits: {cpu: "2", memory: 2Gi}
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
          volumeMounts:
            - {name: site, mountPath: /etc/followspot/site, readOnly: true}
            - {name: secrets, mountPath: /etc/followspot/secrets, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: site
          configMap: {name: followspot}
        - name: secrets
          secret: {secretName: followspot, defaultMode: 0440}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 20Gi}

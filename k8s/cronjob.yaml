# Runs every dataflow once a day, with no service. The image has the project in /project.
apiVersion: batch/v1
kind: CronJob
metadata:
  name: qanat
spec:
  schedule: "0 6 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      backoffLimit: 2
      template:
        spec:
          restartPolicy: Never
          automountServiceAccountToken: false
          enableServiceLinks: false
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
            runAsGroup: 10001
            fsGroup: 10001
            seccompProfile:
              type: RuntimeDefault
          containers:
            - name: qanat
              image: example.com/your-project:1
              command: [java, -Xmx256m, -jar, /opt/qanat/qanat.jar, -C, /project, run, --json]
              envFrom:
                - secretRef:
                    name: qanat
              resources:
                requests: { cpu: "1", memory: 1Gi }
                limits: { memory: 1536Mi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop: [ALL]
              volumeMounts:
                - { name: home, mountPath: /var/lib/qanat }
                - { name: tmp, mountPath: /tmp }
          volumes:
            - name: home
              persistentVolumeClaim: { claimName: qanat-cronjob }
            - name: tmp
              emptyDir: {}
---
# The history, local.duckdb, and what a stopped run leaves for the next one.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: qanat-cronjob
spec:
  accessModes: [ReadWriteOnce]
  resources:
    requests:
      storage: 10Gi

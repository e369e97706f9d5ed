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
          securityContext:
            runAsNonRoot: true
            runAsUser: 10001
          containers:
            - name: qanat
              image: example.com/your-project:1
              command: [java, -Xmx256m, -Dqanat.home=/tmp/qanat, -jar, /opt/qanat/qanat.jar, -C, /project, run, --json]
              envFrom:
                - secretRef:
                    name: qanat
              resources:
                requests: { cpu: "1", memory: 1Gi }
                limits: { memory: 1536Mi }
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
              volumeMounts:
                - { name: tmp, mountPath: /tmp }
          volumes:
            - name: tmp
              emptyDir: {}

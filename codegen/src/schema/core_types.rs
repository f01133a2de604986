//! The types of k8s-openapi that CRDs copy, and how to know one by its members.

use serde_json::Value;

use super::Kinds;

pub(crate) struct CoreType {
    module: &'static str,
    pub name: &'static str,
    /// Its members by their JSON type, as of Kubernetes 1.36. One with a `?` is missing from older copies.
    members: &'static [(Kinds, &'static str)],
}

const META: &str = "apimachinery::pkg::apis::meta::v1";
const CORE: &str = "api::core::v1";

/// Those that `schema` is a copy of. `SecretKeySelector` and `ConfigMapKeySelector` cannot be told apart.
pub(crate) fn core_types(schema: &Value) -> Vec<&'static CoreType> {
    CORE_TYPES.iter().filter(|core| core.is_copied_by(schema)).collect()
}

impl CoreType {
    pub fn path(&self) -> String {
        format!("::k8s_openapi::{}::{}", self.module, self.name)
    }

    /// Whether a subschema of its shape is surely meant for it. Any reference may have just a name and a namespace.
    pub fn is_distinctive(&self) -> bool {
        !["LocalObjectReference", "SecretReference"].contains(&self.name)
    }

    fn is_copied_by(&self, schema: &Value) -> bool {
        let Some(properties) = schema["properties"].as_object() else { return false };
        // k8s-openapi would drop what is preserved, and take an absent name for an empty one.
        let name = &schema["properties"]["name"]["default"];
        if schema["x-kubernetes-preserve-unknown-fields"] == true || !name.is_null() && name != "" {
            return false;
        }
        let mut known = 0;
        for &(kinds, names) in self.members {
            for name in names.split(' ') {
                match properties.get(name.trim_end_matches('?')) {
                    Some(member) if has_type(member, kinds) => known += 1,
                    None if name.ends_with('?') => {}
                    _ => return false,
                }
            }
        }
        // Every template has a `metadata` and a `spec`.
        if self.name == "PodTemplateSpec" && !core_types(&properties["spec"]).iter().any(|it| it.name == "PodSpec") {
            return false;
        }
        // A wide type may be copied from a later Kubernetes.
        properties.len() - known <= known / 10
    }
}

fn has_type(schema: &Value, kinds: Kinds) -> bool {
    let types = schema["type"].as_array().map_or(std::slice::from_ref(&schema["type"]), Vec::as_slice);
    kinds == Kinds::ALL || kinds.parts().iter().all(|&(_, name)| types.iter().any(|stated| stated == name))
}

#[rustfmt::skip]
const CORE_TYPES: &[CoreType] = &[
    CoreType { module: META, name: "Condition", members: &[
        (Kinds::STRING, "lastTransitionTime message reason status type"),
        (Kinds::INTEGER, "observedGeneration"),
    ] },
    CoreType { module: META, name: "LabelSelector", members: &[
        (Kinds::ARRAY, "matchExpressions"),
        (Kinds::OBJECT, "matchLabels"),
    ] },
    CoreType { module: META, name: "LabelSelectorRequirement", members: &[
        (Kinds::STRING, "key operator"),
        (Kinds::ARRAY, "values"),
    ] },
    CoreType { module: META, name: "OwnerReference", members: &[
        (Kinds::STRING, "apiVersion kind name uid"),
        (Kinds::BOOLEAN, "blockOwnerDeletion controller"),
    ] },
    CoreType { module: CORE, name: "Affinity", members: &[
        (Kinds::OBJECT, "nodeAffinity podAffinity podAntiAffinity"),
    ] },
    CoreType { module: CORE, name: "ConfigMapKeySelector", members: &[
        (Kinds::STRING, "key name"),
        (Kinds::BOOLEAN, "optional"),
    ] },
    CoreType { module: CORE, name: "Container", members: &[
        (Kinds::STRING, "image imagePullPolicy name restartPolicy? terminationMessagePath \
            terminationMessagePolicy workingDir"),
        (Kinds::BOOLEAN, "stdin stdinOnce tty"),
        (Kinds::ARRAY, "args command env envFrom ports resizePolicy? volumeDevices volumeMounts \
            restartPolicyRules?"),
        (Kinds::OBJECT, "lifecycle livenessProbe readinessProbe resources securityContext startupProbe"),
    ] },
    CoreType { module: CORE, name: "ContainerPort", members: &[
        (Kinds::STRING, "hostIP name protocol"),
        (Kinds::INTEGER, "containerPort hostPort"),
    ] },
    CoreType { module: CORE, name: "EnvFromSource", members: &[
        (Kinds::STRING, "prefix"),
        (Kinds::OBJECT, "configMapRef secretRef"),
    ] },
    CoreType { module: CORE, name: "EnvVar", members: &[
        (Kinds::STRING, "name value"),
        (Kinds::OBJECT, "valueFrom"),
    ] },
    CoreType { module: CORE, name: "EphemeralContainer", members: &[
        (Kinds::STRING, "image imagePullPolicy name restartPolicy? targetContainerName terminationMessagePath \
            terminationMessagePolicy workingDir"),
        (Kinds::BOOLEAN, "stdin stdinOnce tty"),
        (Kinds::ARRAY, "args command env envFrom ports resizePolicy? volumeDevices volumeMounts \
            restartPolicyRules?"),
        (Kinds::OBJECT, "lifecycle livenessProbe readinessProbe resources securityContext startupProbe"),
    ] },
    CoreType { module: CORE, name: "HostAlias", members: &[
        (Kinds::STRING, "ip"),
        (Kinds::ARRAY, "hostnames"),
    ] },
    CoreType { module: CORE, name: "Lifecycle", members: &[
        (Kinds::STRING, "stopSignal?"),
        (Kinds::OBJECT, "postStart preStop"),
    ] },
    CoreType { module: CORE, name: "LocalObjectReference", members: &[
        (Kinds::STRING, "name"),
    ] },
    CoreType { module: CORE, name: "NodeAffinity", members: &[
        (Kinds::ARRAY, "preferredDuringSchedulingIgnoredDuringExecution"),
        (Kinds::OBJECT, "requiredDuringSchedulingIgnoredDuringExecution"),
    ] },
    CoreType { module: CORE, name: "NodeSelector", members: &[
        (Kinds::ARRAY, "nodeSelectorTerms"),
    ] },
    CoreType { module: CORE, name: "NodeSelectorRequirement", members: &[
        (Kinds::STRING, "key operator"),
        (Kinds::ARRAY, "values"),
    ] },
    CoreType { module: CORE, name: "ObjectReference", members: &[
        (Kinds::STRING, "apiVersion fieldPath kind name namespace resourceVersion uid"),
    ] },
    CoreType { module: CORE, name: "PersistentVolumeClaimSpec", members: &[
        (Kinds::STRING, "storageClassName volumeAttributesClassName? volumeMode volumeName"),
        (Kinds::ARRAY, "accessModes"),
        (Kinds::OBJECT, "dataSource dataSourceRef? resources selector"),
    ] },
    CoreType { module: CORE, name: "PodDNSConfig", members: &[
        (Kinds::ARRAY, "nameservers options searches"),
    ] },
    CoreType { module: CORE, name: "PodSecurityContext", members: &[
        (Kinds::STRING, "fsGroupChangePolicy seLinuxChangePolicy? supplementalGroupsPolicy?"),
        (Kinds::INTEGER, "fsGroup runAsGroup runAsUser"),
        (Kinds::BOOLEAN, "runAsNonRoot"),
        (Kinds::ARRAY, "supplementalGroups sysctls"),
        (Kinds::OBJECT, "appArmorProfile? seLinuxOptions seccompProfile? windowsOptions"),
    ] },
    CoreType { module: CORE, name: "PodSpec", members: &[
        (Kinds::STRING, "dnsPolicy hostname nodeName preemptionPolicy priorityClassName restartPolicy \
            runtimeClassName schedulerName serviceAccount serviceAccountName subdomain \
            hostnameOverride?"),
        (Kinds::INTEGER, "activeDeadlineSeconds priority terminationGracePeriodSeconds"),
        (Kinds::BOOLEAN, "automountServiceAccountToken enableServiceLinks hostIPC hostNetwork hostPID hostUsers? \
            setHostnameAsFQDN? shareProcessNamespace"),
        (Kinds::ARRAY, "containers ephemeralContainers hostAliases imagePullSecrets initContainers \
            readinessGates resourceClaims? schedulingGates? tolerations topologySpreadConstraints \
            volumes"),
        (Kinds::OBJECT, "affinity dnsConfig nodeSelector os? overhead resources? securityContext workloadRef? \
            schedulingGroup?"),
    ] },
    CoreType { module: CORE, name: "PodTemplateSpec", members: &[
        (Kinds::OBJECT, "metadata spec"),
    ] },
    CoreType { module: CORE, name: "Probe", members: &[
        (Kinds::INTEGER, "failureThreshold initialDelaySeconds periodSeconds successThreshold \
            terminationGracePeriodSeconds? timeoutSeconds"),
        (Kinds::OBJECT, "exec grpc? httpGet tcpSocket"),
    ] },
    CoreType { module: CORE, name: "ResourceRequirements", members: &[
        (Kinds::ARRAY, "claims?"),
        (Kinds::OBJECT, "limits requests"),
    ] },
    CoreType { module: CORE, name: "SecretKeySelector", members: &[
        (Kinds::STRING, "key name"),
        (Kinds::BOOLEAN, "optional"),
    ] },
    CoreType { module: CORE, name: "SecretReference", members: &[
        (Kinds::STRING, "name namespace"),
    ] },
    CoreType { module: CORE, name: "SecurityContext", members: &[
        (Kinds::STRING, "procMount"),
        (Kinds::INTEGER, "runAsGroup runAsUser"),
        (Kinds::BOOLEAN, "allowPrivilegeEscalation privileged readOnlyRootFilesystem runAsNonRoot"),
        (Kinds::OBJECT, "appArmorProfile? capabilities seLinuxOptions seccompProfile? windowsOptions"),
    ] },
    CoreType { module: CORE, name: "ServicePort", members: &[
        (Kinds::STRING, "appProtocol name protocol"),
        (Kinds::INTEGER, "nodePort port"),
        (Kinds::ALL, "targetPort"),
    ] },
    CoreType { module: CORE, name: "ServiceSpec", members: &[
        (Kinds::STRING, "clusterIP externalName externalTrafficPolicy internalTrafficPolicy? ipFamilyPolicy? \
            loadBalancerClass? loadBalancerIP sessionAffinity trafficDistribution? type"),
        (Kinds::INTEGER, "healthCheckNodePort"),
        (Kinds::BOOLEAN, "allocateLoadBalancerNodePorts? publishNotReadyAddresses"),
        (Kinds::ARRAY, "clusterIPs? externalIPs ipFamilies? loadBalancerSourceRanges ports"),
        (Kinds::OBJECT, "selector sessionAffinityConfig"),
    ] },
    CoreType { module: CORE, name: "Toleration", members: &[
        (Kinds::STRING, "effect key operator value"),
        (Kinds::INTEGER, "tolerationSeconds"),
    ] },
    CoreType { module: CORE, name: "TopologySpreadConstraint", members: &[
        (Kinds::STRING, "nodeAffinityPolicy? nodeTaintsPolicy? topologyKey whenUnsatisfiable"),
        (Kinds::INTEGER, "maxSkew minDomains?"),
        (Kinds::ARRAY, "matchLabelKeys?"),
        (Kinds::OBJECT, "labelSelector"),
    ] },
    CoreType { module: CORE, name: "TypedLocalObjectReference", members: &[
        (Kinds::STRING, "apiGroup kind name"),
    ] },
    CoreType { module: CORE, name: "Volume", members: &[
        (Kinds::STRING, "name"),
        (Kinds::OBJECT, "awsElasticBlockStore azureDisk azureFile cephfs cinder configMap csi downwardAPI \
            emptyDir ephemeral? fc flexVolume flocker gcePersistentDisk gitRepo glusterfs hostPath \
            image? iscsi nfs persistentVolumeClaim photonPersistentDisk portworxVolume projected \
            quobyte rbd scaleIO secret storageos vsphereVolume"),
    ] },
    CoreType { module: CORE, name: "VolumeMount", members: &[
        (Kinds::STRING, "mountPath mountPropagation name recursiveReadOnly? subPath subPathExpr"),
        (Kinds::BOOLEAN, "readOnly"),
    ] },
];
